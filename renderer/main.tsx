import './app/no-eval.ts';
import '@fontsource-variable/inter/wght.css';
import '@fontsource-variable/jetbrains-mono/wght.css';
import './ui/ui.css';
import { createRoot } from 'react-dom/client';
import { assertDefined } from '../shared/base/errors.ts';
import { App } from './app/App.tsx';
import { connectToShell } from './app/connect-shell.ts';

void connectToShell();
createRoot(assertDefined(document.getElementById('root'))).render(<App />);
