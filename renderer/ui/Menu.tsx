import { Content, Item, Portal, Root, Trigger } from '@radix-ui/react-dropdown-menu';
import type { LucideIcon } from 'lucide-react';
import type { ReactElement, ReactNode } from 'react';

export interface MenuEntry {
  readonly icon: LucideIcon;
  readonly label: string;
  readonly title?: string;
  readonly run: () => void;
}

interface Props {
  readonly trigger: ReactElement;
  readonly align?: 'start' | 'end';
  /** Entries that are `false` are skipped. */
  readonly entries: readonly (MenuEntry | 'separator' | false)[];
}

export function Menu({ trigger, align = 'end', entries }: Props): ReactNode {
  // A modal menu would inject a style element, which the content security policy forbids.
  return (
    <Root modal={false}>
      <Trigger asChild>{trigger}</Trigger>
      <Portal>
        <Content className="menu" align={align} sideOffset={4}>
          {entries.map((entry, index) =>
            entry === 'separator' ? (
              <hr key={index} />
            ) : (
              entry && <MenuItem key={entry.title ?? entry.label} {...entry} />
            ),
          )}
        </Content>
      </Portal>
    </Root>
  );
}

function MenuItem({ icon: Icon, label, title, run }: MenuEntry): ReactNode {
  return (
    <Item className="row" title={title} onSelect={run}>
      <Icon />
      <span className="clipped">{label}</span>
    </Item>
  );
}
