// What every part of the widget can reach, and how each waits for the server.

import { type ComponentChildren, type ComponentType, createContext } from "preact";
import { useContext, useEffect, useState } from "preact/hooks";
import { type Client, Failure } from "./client";
import type { Answer, GraphNode, Opening } from "./replies";

export type Panel =
  | { kind: "holding"; id: string }
  | { kind: "graph"; of: Answer | GraphNode }
  | { kind: "map"; of: Answer }
  | { kind: "unanswered" }
  | { kind: "review" };

type Shared = { client: Client; opening?: Opening; show: (panel: Panel) => void; announce: (text: string) => void };

export const SharedContext = createContext<Shared>(null!);
export const useShared = () => useContext(SharedContext);

export const number = (value: number) => value.toLocaleString("zh-CN");

/** Not on a phone, where focus would raise the keyboard over the answer. */
export function offerKeyboard(input: HTMLInputElement): void {
  if (!matchMedia("(pointer: coarse)").matches) input.focus();
}

export type Loading<T> = { value?: T; failure?: Failure; reload: () => void };

export function useLoading<T>(load: () => Promise<T>): Loading<T> {
  const [state, setState] = useState<{ value?: T; failure?: Failure }>({});
  const reload = () => {
    setState({});
    load().then(
      (value) => setState({ value }),
      (failure) => setState({ failure }),
    );
  };
  useEffect(reload, []);
  return { ...state, reload };
}

export function Loaded<T>({ from, children }: { from: Loading<T>; children: (value: T) => ComponentChildren }) {
  if (from.failure) return <Trouble failure={from.failure} retry={from.reload} />;
  return from.value ? <>{children(from.value)}</> : <Waiting text="正在载入" />;
}

export const Waiting = ({ text }: { text: string }) => (
  <p class="waiting">
    <span class="spinner" /> {text}…
  </p>
);

export const Trouble = ({ failure, retry }: { failure: Failure; retry?: () => void }) => (
  <p class="trouble" role="alert">
    {failure.message}
    {failure.canRetry && retry && <button onClick={retry}>重试</button>}
  </p>
);

/** A component whose code is fetched when it is first shown. */
export function onDemand<P extends object>(load: () => Promise<{ default: ComponentType<P> }>): ComponentType<P> {
  let Ready: ComponentType<P> | undefined;
  // A browser remembers that a module failed, so trying again would not help.
  const fetched = () =>
    load().then(
      (module) => (Ready = module.default),
      () => Promise.reject(new Failure("这部分没能载入。请检查网络后刷新页面。", false)),
    );
  return (props) => {
    const loading = useLoading(fetched);
    return Ready ? <Ready {...props} /> : <Loaded from={loading}>{() => null}</Loaded>;
  };
}
