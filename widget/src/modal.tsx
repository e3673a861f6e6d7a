import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";

type Props = { kind: string; label: string; close: () => void; children: (dismiss: () => void) => ComponentChildren };

/** The browser's own dialog, which holds the focus, closes on Escape, and gives the focus back. */
export function Modal({ kind, label, close, children }: Props) {
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => dialog.current!.showModal(), []);
  return (
    <dialog ref={dialog} class={kind} aria-label={label} onClose={close}>
      {children(() => dialog.current?.close())}
    </dialog>
  );
}
