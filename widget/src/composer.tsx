// The question box, which completes names as they are typed.

import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { colourOf } from "./colours";
import { Icon } from "./icons";
import type { Completion } from "./replies";
import { offerKeyboard, useShared } from "./shared";

const PAUSE_MS = 150;
const COMPOSING_KEY_CODE = 229;

type Props = { draft: string; setDraft: (text: string) => void; busy: boolean; send: (question: string) => void };

export function Composer({ draft, setDraft, busy, send }: Props) {
  const { client, opening } = useShared();
  const input = useRef<HTMLInputElement>(null);
  /** What stood before the cursor at the last keystroke; empty while nothing is to be completed. */
  const [typed, setTyped] = useState("");
  const [found, setFound] = useState({ typed: "", completions: [] as Completion[] });
  const [active, setActive] = useState(-1);
  const offered = typed && found.typed === typed ? found.completions : [];
  const excess = [...draft.trim()].length - (opening?.longest_question ?? Infinity);

  useEffect(() => {
    if (!typed || excess > 0) return;
    let wanted = true;
    const complete = async () => {
      const reply = await client.call<typeof found>("complete", { text: typed }).catch(() => null);
      if (reply && wanted) setFound({ typed, completions: reply.completions });
    };
    const timer = setTimeout(complete, PAUSE_MS);
    return () => {
      wanted = false;
      clearTimeout(timer);
    };
  }, [typed]);
  useEffect(() => offerKeyboard(input.current!), []);
  useLayoutEffect(() => setActive(-1), [typed]);

  function onInput(composing: boolean) {
    const { value, selectionStart } = input.current!;
    setDraft(value);
    setTyped(composing ? "" : value.slice(0, selectionStart!));
  }

  function accept({ name, replaces }: Completion) {
    input.current!.setRangeText(name, typed.length - replaces.length, typed.length, "end");
    setDraft(input.current!.value);
    setTyped("");
  }

  function submit() {
    const question = input.current!.value.trim();
    if (!question || excess > 0) return;
    setTyped("");
    send(question);
  }

  function onKeyDown(event: KeyboardEvent) {
    // Safari ends composition before this event, and marks it only by its key code.
    if (event.isComposing || event.keyCode === COMPOSING_KEY_CODE) return event.stopPropagation();
    if (event.key === "Enter") return offered[active] ? accept(offered[active]) : submit();
    if (!offered.length) return;
    if (event.key === "ArrowDown") setActive((active + 1) % offered.length);
    else if (event.key === "ArrowUp") setActive(active > 0 ? active - 1 : offered.length - 1);
    else if (event.key === "Escape") setTyped("");
    else return;
    event.preventDefault();
    event.stopPropagation();
  }

  return (
    <footer class="composer">
      <div class="box">
        <ul id="completions" role="listbox" aria-label="名称提示" hidden={!offered.length}>
          {offered.map((completion, place) => (
            <li
              id={`completion-${place}`}
              role="option"
              aria-selected={place === active}
              onMouseDown={(event) => event.preventDefault()}
              onClick={() => accept(completion)}
            >
              <i class="dot" style={{ background: colourOf(completion.type) }} />
              <span>{completion.name}</span> <small>{opening?.types[completion.type]}</small>
            </li>
          ))}
        </ul>
        <input
          ref={input}
          type="text"
          value={draft}
          placeholder="输入问题，可以接着追问"
          autocomplete="off"
          enterkeyhint="send"
          role="combobox"
          aria-label="问题"
          aria-autocomplete="list"
          aria-controls="completions"
          aria-expanded={offered.length > 0}
          aria-activedescendant={offered[active] && `completion-${active}`}
          onInput={(event) => onInput(event.isComposing)}
          onCompositionEnd={() => onInput(false)}
          onKeyDown={onKeyDown}
          onBlur={() => setTyped("")}
        />
        <button class="primary square" aria-label="发送" aria-disabled={busy || excess > 0} onClick={submit}>
          <Icon name="send" />
        </button>
      </div>
      {excess > 0 && (
        <p class="hint excess" role="alert">
          问题太长：最多 {opening!.longest_question} 个字，请再删去 {excess} 个。
        </p>
      )}
      {opening?.logs_questions && !client.token && <p class="hint">没能回答的问题会匿名记录，供本馆改进服务。</p>}
    </footer>
  );
}
