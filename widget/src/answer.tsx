// One reply: its words, the conditions that were understood, its rows, and what can be done with it.

import { useRef, useState } from "preact/hooks";
import { type Failure, pageSize } from "./client";
import { Icon } from "./icons";
import { type Answer, type Edit, isAnswer, type Reply } from "./replies";
import { rowCount, Rows } from "./rows";
import { number, Trouble, useShared, Waiting } from "./shared";

export type Actions = {
  say: (message: string) => void;
  /** Starts a new turn, shown as `said`. */
  refine: (said: string, edit: Edit) => void;
  /** Puts another page in this turn's place. */
  replace: (page: Reply) => void;
};

export function ReplyView({ reply, actions }: { reply: Reply; actions: Actions }) {
  const suggestions = reply.suggestions.filter((message) => message !== "下一页");
  return (
    <>
      <div class={`reply ${reply.kind}`}>
        {isAnswer(reply) ? <AnswerView answer={reply} actions={actions} /> : <p class="words">{reply.headline}</p>}
        {reply.kind === "clarify" && <Messages kind="options" label="请选择" all={reply.options} say={actions.say} />}
      </div>
      {suggestions.length > 0 && <Messages kind="suggestions" label="接着问" all={suggestions} say={actions.say} />}
    </>
  );
}

const Messages = (props: { kind: string; label: string; all: string[]; say: Actions["say"] }) => (
  <div class={props.kind} role="group" aria-label={props.label}>
    {props.all.map((message) => (
      <button onClick={() => props.say(message)}>{message}</button>
    ))}
  </div>
);

function AnswerView({ answer, actions }: { answer: Answer; actions: Actions }) {
  const { client, show, announce } = useShared();
  const [showsCypher, setShowsCypher] = useState(false);
  const [work, setWork] = useState<string>();
  const [trouble, setTrouble] = useState<{ failure: Failure; retry: () => void }>();
  const top = useRef<HTMLParagraphElement>(null);
  const total = answer.kind === "count" ? answer.count : answer.total;

  async function attempt(doing: string, job: () => Promise<void>) {
    if (work !== undefined) return;
    setWork(doing);
    setTrouble(undefined);
    await job().catch((failure) => setTrouble({ failure, retry: () => attempt(doing, job) }));
    setWork(undefined);
  }

  const turnTo = (offset: number) =>
    attempt("", async () => {
      const page = await client.refine(answer, { offset });
      actions.replace(isAnswer(page) ? { ...page, notes: answer.notes } : page);
      announce(page.headline);
      const scroller = top.current?.closest(".scroller");
      if (scroller) scroller.scrollTop = Math.min(scroller.scrollTop, top.current!.offsetTop - 24);
    });

  return (
    <>
      <p ref={top} class="words">
        {answer.notes.reduce((words, note) => words.replace(note, ""), answer.headline)}
      </p>
      {answer.notes.length > 0 && <p class="notes">{answer.notes.join("")}</p>}
      <Chips answer={answer} actions={actions} />
      <Rows answer={answer} narrow={(key) => actions.refine(`查看：${key}`, { narrow: key })} />
      {answer.kind !== "count" && rowCount(answer) < total && <Pager answer={answer} total={total} turnTo={turnTo} />}
      <div class="toolbar">
        {total > 0 && (
          <>
            <button class="plain" onClick={() => show({ kind: "graph", of: answer })}>
              <Icon name="graph" /> 图谱
            </button>
            {answer.display.mapped && (
              <button class="plain" onClick={() => show({ kind: "map", of: answer })}>
                <Icon name="map" /> 地图
              </button>
            )}
            {Object.entries({ xlsx: "Excel", csv: "CSV" }).map(([format, name]) => (
              <button
                class="plain"
                aria-label={`下载 ${name}`}
                title={`下载全部 ${number(total)} 条`}
                onClick={() => attempt("正在生成文件", () => client.download(answer.context, format))}
              >
                <Icon name="download" /> {name}
              </button>
            ))}
          </>
        )}
        {answer.cypher && (
          <button class="plain" aria-expanded={showsCypher} onClick={() => setShowsCypher(!showsCypher)}>
            <Icon name="code" /> Cypher
          </button>
        )}
      </div>
      {work && <Waiting text={work} />}
      {trouble && <Trouble {...trouble} />}
      {showsCypher && (
        <div class="cypher">
          <p class="aside">理解为：{answer.understood}</p>
          <pre>
            {answer.cypher}
            {Object.entries(answer.params).map(([name, value]) => (
              <span>{`\n$${name} = ${JSON.stringify(value)}`}</span>
            ))}
          </pre>
        </div>
      )}
    </>
  );
}

function Chips({ answer, actions }: { answer: Answer; actions: Actions }) {
  if (!answer.display.chips.length) return null;
  return (
    <ul class="chips" aria-label="查询条件">
      {answer.display.chips.map(({ id, text }) => (
        <li>
          {text}
          {id && (
            <button
              class="plain"
              aria-label={`去掉条件：${text}`}
              onClick={() => actions.refine(`去掉条件：${text}`, { remove: id })}
            >
              <Icon name="close" />
            </button>
          )}
        </li>
      ))}
    </ul>
  );
}

function Pager({ answer, total, turnTo }: { answer: Answer; total: number; turnTo: (offset: number) => void }) {
  const [start, end] = [answer.offset, answer.offset + rowCount(answer)];
  // Not `disabled`, which would drop the keyboard's focus on the last page.
  const step = (label: string, offset: number, possible: boolean) => (
    <button aria-disabled={!possible} onClick={() => possible && turnTo(offset)}>
      {label}
    </button>
  );
  return (
    <nav class="pager" aria-label="翻页">
      {step("上一页", Math.max(0, start - pageSize(answer)), start > 0)}
      <span>
        {end > start && `${number(start + 1)}–${number(end)} / `}共 {number(total)} 条
      </span>
      {step("下一页", end, end < total)}
    </nav>
  );
}
