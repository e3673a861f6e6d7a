// The body of an answer, in the form that suits its kind.

import { colourOf } from "./colours";
import type { Answer, Card, HoldingRow, Passage } from "./replies";
import { number, onDemand, useShared } from "./shared";

const Chart = onDemand(() => import("./chart"));

const TAGGED = ["region", "commodity", "stage", "sheet"];
const MOST_TAGS = 3;

export function rowCount(answer: Answer): number {
  if (answer.kind === "count") return 0;
  if (answer.kind === "values") return answer.values.length;
  if (answer.kind === "groups") return answer.groups.length;
  return answer.kind === "passages" ? answer.passages.length : answer.holdings.length;
}

export function Rows({ answer, narrow }: { answer: Answer; narrow: (key: string) => void }) {
  const { cards, unit, over_time } = answer.display;
  if (answer.kind === "count") {
    return (
      <p class="figure" aria-hidden="true">
        {number(answer.count)} <small>{unit}</small>
      </p>
    );
  }
  if (!rowCount(answer)) return null;
  switch (answer.kind) {
    case "groups":
      return <Chart groups={answer.groups} unit={unit} overTime={over_time} narrow={narrow} />;
    case "values":
      return (
        <div class="values">
          {answer.values.map((value) => (
            <button onClick={() => narrow(value)}>{value}</button>
          ))}
        </div>
      );
    case "passages":
      return (
        <>
          {answer.passages.map((passage) => (
            <Quotation passage={passage} />
          ))}
        </>
      );
  }
  return (
    <>
      {answer.kind === "holdings" && answer.details.length > 0 && (
        <dl class="details">
          {answer.details.map(({ label, values }) => (
            <>
              <dt>{label}</dt>
              <dd>{values.join("、")}</dd>
            </>
          ))}
        </dl>
      )}
      <ul class="cards">
        {answer.holdings.map((row, at) => (
          <HoldingCard key={row.id} row={row} place={answer.offset + at + 1} card={cards[row.id] ?? {}} />
        ))}
      </ul>
    </>
  );
}

function HoldingCard({ row, card, place }: { row: HoldingRow; card: Card; place: number }) {
  const { show } = useShared();
  const grade = card.secrecy?.[0];
  return (
    <li>
      <button class="title" onClick={() => show({ kind: "holding", id: row.id })}>
        {row.title}
      </button>
      <p class="aside">
        {grade && grade !== "公开" && <b class="grade">{grade}</b>}
        档号 {row.id} {row.year && `· ${row.year}年`}
        <span class="place">第{place}份</span>
      </p>
      {card.producer && <p class="aside">{card.producer.join("、")}</p>}
      <p class="tags">
        {TAGGED.map((type) => {
          const values = card[type];
          return (
            values && (
              <span>
                <i class="dot" style={{ background: colourOf(type) }} />
                {values.slice(0, MOST_TAGS).join("、") + (values.length > MOST_TAGS ? "等" : "")}
              </span>
            )
          );
        })}
      </p>
    </li>
  );
}

function Quotation({ passage }: { passage: Passage }) {
  const { show } = useShared();
  return (
    <figure class="passage">
      <blockquote>{passage.text}</blockquote>
      <figcaption class="aside">
        <button class="link" onClick={() => show({ kind: "holding", id: passage.holding })}>
          {passage.title}
        </button>{" "}
        档号 {passage.holding} · {passage.source}
      </figcaption>
    </figure>
  );
}
