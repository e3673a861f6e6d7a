// Sheets' footprints on a plain grid of longitude and latitude. No border is ever drawn.

import type { ZoomTransform } from "d3-zoom";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import type { Answer, Coverage, Footprint } from "./replies";
import { Loaded, number, useLoading, useShared } from "./shared";
import { boundsOf, type Size, Viewport } from "./viewport";

// Steps on which sheets' edges fall.
const LONGITUDE_MINUTES = [1, 5, 15, 30, 60, 120, 360, 720];
const LATITUDE_MINUTES = [1, 5, 10, 20, 60, 120, 240, 480];
const GRID_PIXELS = 64;
const SCALE_COLOURS: [least: number, colour: string][] = [
  [500_000, "#7a5cc6"],
  [250_000, "#bb45bd"],
  [200_000, "#2f77c9"],
  [100_000, "#1f8a70"],
  [50_000, "#d9771a"],
  [0, "#c2402f"],
];

const colourAt = (scale: number) => SCALE_COLOURS.find(([least]) => scale >= least)![1];
const scaleName = (scale: number) => (scale < 10_000 ? `1:${scale}` : `1:${scale / 10_000}万`);

function degrees(value: number): string {
  const minutes = Math.round(Math.abs(value) * 6000) / 100;
  const rest = +(minutes % 60).toFixed(2);
  return `${Math.floor(minutes / 60)}°${rest ? `${rest}′` : ""}`;
}

export default function CoverageMap({ of }: { of: Answer }) {
  const { client } = useShared();
  const coverage = useLoading(() => client.call<Coverage>("map", { context: of.context }));
  return (
    <Loaded from={coverage}>
      {(loaded) => (loaded.placed ? <Sheets coverage={loaded} /> : <p class="empty">这些资料没有可以定位的图幅号。</p>)}
    </Loaded>
  );
}

function Sheets({ coverage: { footprints, total, placed, omitted } }: { coverage: Coverage }) {
  const [chosen, choose] = useState<Footprint>();
  const list = useRef<HTMLUListElement>(null);
  useLayoutEffect(() => list.current!.querySelector(".chosen")?.scrollIntoView({ block: "nearest" }), [chosen]);
  // A degree of longitude is drawn as much shorter as it is at the middle latitude.
  const [squeeze, bounds] = useMemo(() => {
    const [west, south, east, north] = boundsOf(
      footprints.flatMap(({ box: [w, s, e, n] }) => [
        [w, s],
        [e, n],
      ]),
    );
    const squeeze = Math.cos(((south + north) / 360) * Math.PI);
    return [
      squeeze,
      boundsOf([
        [west * squeeze, -north],
        [east * squeeze, -south],
      ]),
    ];
  }, []);

  function drawn(footprint: Footprint, view: ZoomTransform, size: Size) {
    const [west, south, east, north] = footprint.box;
    const [[x, y], [right, bottom]] = [view.apply([west * squeeze, -north]), view.apply([east * squeeze, -south])];
    if (right < 0 || bottom < 0 || x > size.width || y > size.height) return null;
    const colour = colourAt(footprint.scale);
    const inside = right - x > 84;
    return (
      <g class={`sheet ${footprint === chosen ? "chosen" : ""}`} onClick={() => choose(footprint)}>
        <title>{footprint.sheets.join(" = ")}</title>
        <rect
          x={x}
          y={y}
          width={right - x}
          height={bottom - y}
          fill={colour}
          stroke={colour}
          stroke-dasharray={footprint.assumed ? "5 3" : undefined}
        />
        {(inside || footprint === chosen || footprints.length <= 8) && (
          <text x={(x + right) / 2} y={inside ? y + 18 : y - 6}>
            {footprint.sheets[0]}
          </text>
        )}
      </g>
    );
  }

  return (
    <>
      <Viewport label="经纬网上的图幅范围" bounds={bounds} margin={64} zooms={[4, 20_000]} fits={[4, 500]}>
        {(view, size) => (
          <g aria-hidden="true">
            <Grid view={view} size={size} squeeze={squeeze} />
            {footprints.map((footprint) => drawn(footprint, view, size))}
          </g>
        )}
      </Viewport>
      <div class="index">
        <p class="aside">
          {number(total)} 份资料中，{number(placed)} 份有可以定位的图幅号。
          {omitted > 0 && `另有 ${number(omitted)} 个图幅没有画出，请增加条件。`}
          {footprints.some((footprint) => footprint.assumed) && "虚线的图幅里，有资料没有注明比例尺，按1:20万画出。"}
        </p>
        <ul ref={list}>
          {footprints.map((footprint) => (
            <Entry
              footprint={footprint}
              open={footprint === chosen}
              toggle={() => choose(footprint === chosen ? undefined : footprint)}
            />
          ))}
        </ul>
      </div>
    </>
  );
}

function Entry({ footprint, open, toggle }: { footprint: Footprint; open: boolean; toggle: () => void }) {
  const { show } = useShared();
  const { sheets, box, scale, assumed, total, holdings } = footprint;
  const [west, south, east, north] = box.map(degrees);
  return (
    <li class={open ? "chosen" : ""}>
      <button class="plain" aria-expanded={open} onClick={toggle}>
        <i class="dot" style={{ background: colourAt(scale) }} />
        <b>{sheets.join(" = ")}</b>
        <span class="aside">{`${assumed ? "按" : ""}${scaleName(scale)} · ${total}份`}</span>
      </button>
      {open && (
        <div>
          <p class="aside">{`东经 ${west}–${east}，北纬 ${south}–${north}`}</p>
          {holdings.map(({ id, title }) => (
            <button class="link" onClick={() => show({ kind: "holding", id })}>
              {title}
            </button>
          ))}
          {total > holdings.length && <p class="aside">只列出了前 {holdings.length} 份，其余可以按图幅号提问。</p>}
        </div>
      )}
    </li>
  );
}

function Grid({ view, size, squeeze }: { view: ZoomTransform; size: Size; squeeze: number }) {
  const [west, east] = [40, size.width - 16].map((x) => view.invertX(x) / squeeze);
  const [south, north] = [size.height - 24, 16].map((y) => -view.invertY(y));
  const longitudes = lines(Math.max(-180, west), Math.min(180, east), LONGITUDE_MINUTES, view.k * squeeze);
  const latitudes = lines(Math.max(-90, south), Math.min(90, north), LATITUDE_MINUTES, view.k);
  return (
    <g class="grid">
      {longitudes.map((longitude) => (
        <g transform={`translate(${view.applyX(longitude * squeeze)})`}>
          <path d={`M0 0V${size.height - 22}`} />
          <text y={size.height - 8} text-anchor="middle">
            {degrees(longitude) + (longitude < 0 ? "W" : "E")}
          </text>
        </g>
      ))}
      {latitudes.map((latitude) => (
        <g transform={`translate(0 ${view.applyY(-latitude)})`}>
          <path d={`M0 0H${size.width}`} />
          <text x={6} y={-5}>
            {degrees(latitude) + (latitude < 0 ? "S" : "N")}
          </text>
        </g>
      ))}
    </g>
  );
}

/** The degrees at which to draw lines: as many as have room for their labels. */
function lines(low: number, high: number, steps: number[], pixelsPerDegree: number): number[] {
  const step = (steps.find((minutes) => (minutes / 60) * pixelsPerDegree >= GRID_PIXELS) ?? 1800) / 60;
  const first = Math.ceil(low / step);
  return Array.from({ length: Math.floor(high / step) - first + 1 }, (_, place) => (first + place) * step);
}
