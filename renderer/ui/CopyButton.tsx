import { Check, Copy } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { toastError } from '../state/app.ts';
import { Button } from './Button.tsx';

export function CopyButton({ text }: { text: string }): ReactNode {
  const [copied, setCopied] = useState<string>();
  return (
    <Button
      icon={copied === text ? Check : Copy}
      onClick={() => void navigator.clipboard.writeText(text).then(() => setCopied(text), toastError)}
    >
      {copied === text ? 'Copied' : 'Copy'}
    </Button>
  );
}
