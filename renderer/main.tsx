import './app/no-eval.ts';
import '@fontsource-variable/inter/wght.css';
import '@fontsource-variable/jetbrains-mono/wght.css';
import './ui/ui.css';
import { createRoot } from 'react-dom/client';
import { sure } from '../shared/base/errors.ts';
import { App } from './app/App.tsx';
import { connect } from './app/connect.ts';

void connect();
createRoot(sure(document.getElementById('root'))).render(<App />);
