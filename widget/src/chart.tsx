// Bar charts. Every bar is a button, so it takes the keyboard and reads aloud.

import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Group } from "./replies";
import { number } from "./shared";

const MOST_LABELS = 14;
const MOST_FIGURES = 24;
const THINNEST_COLUMN = 10;
/** Longer names stand above their bars. */
const LONGEST_BESIDE = 8;

type Props = { groups: Group[]; unit: string; overTime: boolean; narrow: (key: string) => void };

export default function Chart({ groups, unit, overTime, narrow }: Props) {
  const most = Math.max(1, ...groups.map((group) => group.count));
  const longest = Math.max(...groups.map((group) => group.key.length));
  const share = (group: Group) => `${(100 * group.count) / most}%`;
  const bar = (group: Group) => {
    const label = `${group.key}：${group.count}${unit}`;
    return {
      class: group.count === most ? "plain tallest" : "plain",
      "aria-label": label,
      title: label,
      onClick: () => narrow(group.key),
    };
  };
  const figure = useRef<HTMLElement>(null);
  const [width, setWidth] = useState(Infinity);
  useLayoutEffect(() => setWidth(figure.current!.clientWidth || Infinity), []);
  const line = overTime && groups.length > 2 ? timeline(groups) : null;
  // Columns too thin to hit, as on a phone, give way to a row for each year.
  const times = line && width / line.length >= THINNEST_COLUMN ? line : null;
  const span = times ? times[times.length - 1][0] - times[0][0] : 0;
  const every = [1, 2, 5, 10, 20].find((years) => span / years < (years < 5 ? 7 : MOST_LABELS)) ?? 50;
  return (
    <figure ref={figure} class="chart">
      {times ? (
        <div class={`columns ${times.length > MOST_FIGURES ? "dense" : ""}`}>
          {times.map(([time, group]) => (
            <div>
              {group && (
                <button {...bar(group)}>
                  <i style={{ height: share(group) }}>
                    <b>{group.count}</b>
                  </i>
                </button>
              )}
              {time % every === 0 && <small aria-hidden="true">{time}</small>}
            </div>
          ))}
        </div>
      ) : (
        <div class={`bars ${longest > LONGEST_BESIDE ? "wordy" : ""}`} style={{ "--keys": `${longest + 1}em` }}>
          {groups.map((group) => (
            <button {...bar(group)}>
              <span>{group.key}</span>
              <span class="track">
                <i style={{ width: share(group) }} />
              </span>
              <b>{number(group.count)}</b>
            </button>
          ))}
        </div>
      )}
      <figcaption class="aside">单位：{unit}。点击一项，查看对应的资料。</figcaption>
    </figure>
  );
}

/** Every year or decade from the first to the last, so that gaps show as gaps. */
function timeline(groups: Group[]): [number, Group | undefined][] {
  const byTime = new Map(groups.map((group) => [parseInt(group.key), group]));
  const [first, last] = [Math.min(...byTime.keys()), Math.max(...byTime.keys())];
  const step = groups[0].key.endsWith("年代") ? 10 : 1;
  const times = Array.from({ length: (last - first) / step + 1 }, (_, place) => first + place * step);
  return times.map((time) => [time, byTime.get(time)]);
}
