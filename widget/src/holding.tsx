// A holding's page: its facts beside the texts that they were read from.

import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { colourOf } from "./colours";
import { Icon } from "./icons";
import type { Fact, HoldingPage } from "./replies";
import { Loaded, useLoading, useShared } from "./shared";

export default function Holding({ id }: { id: string }) {
  const { client } = useShared();
  const page = useLoading(() => client.call<HoldingPage>("holding", { id }));
  return <Loaded from={page}>{(loaded) => <Traced page={loaded} />}</Loaded>;
}

function Traced({ page }: { page: HoldingPage }) {
  const { show } = useShared();
  const [chosen, choose] = useState<Fact>();
  const texts = useRef<HTMLElement>(null);
  useLayoutEffect(() => texts.current!.querySelector(".chosen")?.scrollIntoView({ block: "nearest" }), [chosen]);
  const graphOf = (type: string, name: string, label = name) => show({ kind: "graph", of: { type, name, label } });
  const wordsOf = ({ text, span }: Fact) => [...page.texts[text!].text].slice(...span!).join("");

  return (
    <>
      <div class="heading">
        <h3>{page.title}</h3>
        <p class="aside">档号 {page.id}</p>
        <button onClick={() => graphOf("holding", page.id, page.title)}>
          <Icon name="graph" /> 在图谱中查看
        </button>
      </div>
      <section ref={texts} class="texts" aria-label="原文">
        {page.texts.map(({ label, text }, place) => (
          <>
            <h4>{label}</h4>
            <Highlighted text={text} facts={page.facts.filter((fact) => fact.text === place)} chosen={chosen} />
          </>
        ))}
      </section>
      <table class="facts">
        <thead>
          <tr>
            <th>项目</th>
            <th>内容</th>
            <th>出处</th>
          </tr>
        </thead>
        <tbody>
          {page.facts.map((fact, place) => (
            <tr class={fact === chosen ? "chosen" : ""}>
              <th scope="row">
                <span class={page.facts[place - 1]?.role === fact.role ? "unseen" : ""}>{fact.role}</span>
              </th>
              <td>
                <button class="plain value" title="在图谱中查看" onClick={() => graphOf(fact.type, fact.value)}>
                  <i class="dot" style={{ background: colourOf(fact.type) }} />
                  {fact.value}
                </button>
              </td>
              <td class="aside">
                {fact.inferred ? (
                  <strong>{fact.source}</strong>
                ) : fact.text === null ? (
                  `“${fact.source}”栏`
                ) : (
                  <button class="link" aria-pressed={fact === chosen} onClick={() => choose(fact)}>
                    {fact.source}：“{wordsOf(fact)}”
                  </button>
                )}
              </td>
            </tr>
          ))}
        </tbody>
      </table>
    </>
  );
}

/** Spans count code points, and several facts may share words: 铜镍矿 gives two. */
function Highlighted({ text, facts, chosen }: { text: string; facts: Fact[]; chosen?: Fact }) {
  const characters = [...text];
  const cuts = [...new Set([0, characters.length, ...facts.flatMap((fact) => fact.span!)])].sort((a, b) => a - b);
  return (
    <p>
      {cuts.slice(1).map((end, place) => {
        const words = characters.slice(cuts[place], end).join("");
        const here = facts.filter(({ span }) => span![0] < end && end <= span![1]);
        if (!here.length) return words;
        return (
          <mark
            class={here.includes(chosen!) ? "chosen" : ""}
            style={{ borderColor: colourOf(here[0].type), background: `${colourOf(here[0].type)}22` }}
            title={here.map((fact) => `${fact.role}：${fact.value}`).join("\n")}
          >
            {words}
          </mark>
        );
      })}
    </p>
  );
}
