import { Content, Item, Portal, Root, Trigger } from '@radix-ui/react-dropdown-menu';
import type { LucideIcon } from 'lucide-react';
import type { ReactElement, ReactNode } from 'react';

export function Menu({
  trigger,
  align,
  children,
}: {
  trigger: ReactElement;
  align: 'start' | 'end';
  children: ReactNode;
}): ReactNode {
  // A modal menu would inject a style element, which the content security policy forbids.
  return (
    <Root modal={false}>
      <Trigger asChild>{trigger}</Trigger>
      <Portal>
        <Content className="menu" align={align} sideOffset={4}>
          {children}
        </Content>
      </Portal>
    </Root>
  );
}

export function MenuItem({
  icon: Icon,
  title,
  onSelect,
  children,
}: {
  icon: LucideIcon;
  title?: string;
  onSelect: () => void;
  children: ReactNode;
}): ReactNode {
  return (
    <Item className="row" title={title} onSelect={onSelect}>
      <Icon />
      <span className="clipped">{children}</span>
    </Item>
  );
}
