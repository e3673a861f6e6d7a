// The turns so far, and what starts a new one.

import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { type Actions, ReplyView } from "./answer";
import type { Failure } from "./client";
import { Composer } from "./composer";
import { Logo } from "./icons";
import type { Opening, Reply } from "./replies";
import { Loaded, type Loading, number, offerKeyboard, Trouble, useShared, Waiting } from "./shared";

type Turn = { id: number; said: string; request: () => Promise<Reply>; reply?: Reply; failure?: Failure };

let turnsTaken = 0;

export function Conversation({ opening }: { opening: Loading<Opening> }) {
  const { client, announce } = useShared();
  const [turns, setTurns] = useState<Turn[]>([]);
  const [draft, setDraft] = useState("");
  const scroller = useRef<HTMLDivElement>(null);
  const last: Turn | undefined = turns[turns.length - 1];
  const busy = !!last && !last.reply && !last.failure;
  const context = turns.filter((turn) => turn.reply).pop()?.reply!.context;

  // Not scrollIntoView, which would move the host page too.
  useLayoutEffect(() => {
    const latest = scroller.current!.querySelector<HTMLElement>(".turn:last-child");
    if (latest) scroller.current!.scrollTop = latest.offsetTop;
  }, [last?.id, busy]);

  const change = (id: number, changes: Partial<Turn>) =>
    setTurns((all) => all.map((turn) => (turn.id === id ? { ...turn, ...changes } : turn)));

  async function take(said: string, request: Turn["request"], typed = false) {
    if (busy) return;
    const id = ++turnsTaken;
    setTurns((all) => [...all.filter((turn) => turn.reply), { id, said, request }]);
    setDraft((text) => (text.trim() === said ? "" : text));
    announce("正在查询");
    offerKeyboard(scroller.current!.parentElement!.querySelector("input")!);
    try {
      const reply = await request();
      change(id, { reply });
      announce(reply.headline);
    } catch (failure) {
      change(id, { failure: failure as Failure });
      if (typed) setDraft((text) => text || said);
    }
  }

  const actionsOn = (id: number, reply: Reply): Actions => ({
    say: (message) => take(message, () => client.ask(message, reply.context)),
    refine: (said, edit) => take(said, () => client.refine(reply, edit)),
    replace: (page) => change(id, { reply: page }),
  });

  return (
    <>
      <div ref={scroller} class="scroller" tabindex={0} role="region" aria-label="对话">
        <Welcome opening={opening} ask={(example) => take(example, () => client.ask(example, null))} />
        {turns.map(({ id, said, request, reply, failure }) => (
          <article key={id} class="turn" aria-busy={!reply && !failure}>
            <h2 class="question">{said}</h2>
            {reply && <ReplyView reply={reply} actions={actionsOn(id, reply)} />}
            {failure && <Trouble failure={failure} retry={() => take(said, request, draft.trim() === said)} />}
            {!reply && !failure && <Waiting text="正在查询" />}
          </article>
        ))}
      </div>
      <Composer
        draft={draft}
        setDraft={setDraft}
        busy={busy}
        send={(question) => take(question, () => client.ask(question, context), true)}
      />
    </>
  );
}

const Welcome = ({ opening, ask }: { opening: Loading<Opening>; ask: (example: string) => void }) => (
  <section class="welcome">
    <div class="emblem">
      <Logo />
    </div>
    <h2>想找什么地质资料？</h2>
    <Loaded from={opening}>
      {({ holdings, examples }) => (
        <>
          <p>现有 {number(holdings)} 份资料可查。说出地区、矿种、年份、单位或图幅即可，还可以接着追问。</p>
          <div class="examples" role="group" aria-label="示例问题">
            {examples.map((example) => (
              <button onClick={() => ask(example)}>{example}</button>
            ))}
          </div>
        </>
      )}
    </Loaded>
  </section>
);
