// An SVG that fills its place, and can be dragged and zoomed. The graph and the map are drawn in one.

import { select } from "d3-selection";
import { zoom, zoomIdentity, type ZoomTransform } from "d3-zoom";
import type { ComponentChildren } from "preact";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { IconButton } from "./icons";

export type Bounds = [left: number, top: number, right: number, bottom: number];
export type Size = { width: number; height: number };

type Props = {
  label: string;
  /** Brought into view whenever it changes. */
  bounds: Bounds;
  margin: number;
  zooms: [least: number, most: number];
  /** Fitting stays within these, so that labels can be read. */
  fits?: [least: number, most: number];
  /** Stays in the middle if the bounds do not fit. */
  anchor?: { x: number; y: number };
  children: (view: ZoomTransform, size: Size) => ComponentChildren;
};

export function Viewport({ label, bounds, margin, zooms, fits = zooms, anchor, children }: Props) {
  const svg = useRef<SVGSVGElement>(null);
  const [view, setView] = useState(zoomIdentity);
  const [size, setSize] = useState<Size>();
  const zoomer = useMemo(() => zoom<SVGSVGElement, unknown>().scaleExtent(zooms).clickDistance(4), []);

  useLayoutEffect(() => {
    select(svg.current!)
      .call(zoomer.on("zoom", (event) => setView(event.transform)))
      .on("dblclick.zoom", null);
    const observer = new ResizeObserver(([{ contentRect }]) => contentRect.width && setSize(contentRect));
    observer.observe(svg.current!.parentElement!);
    return () => observer.disconnect();
  }, []);

  function fit(least: number) {
    if (!size) return;
    const [left, top, right, bottom] = bounds;
    const whole = Math.min((size.width - 2 * margin) / (right - left), (size.height - 2 * margin) / (bottom - top));
    const { x, y } = (whole < least && anchor) || { x: (left + right) / 2, y: (top + bottom) / 2 };
    const centred = zoomIdentity
      .translate(size.width / 2, size.height / 2)
      .scale(Math.max(least, Math.min(fits[1], whole)))
      .translate(-x, -y);
    zoomer.transform(select(svg.current!), centred);
  }
  useLayoutEffect(() => fit(fits[0]), [...bounds, size?.width, size?.height]);

  function panByKey(event: KeyboardEvent) {
    const step = { ArrowLeft: [1, 0], ArrowRight: [-1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] }[event.key];
    if (!step) return;
    event.preventDefault();
    zoomer.translateBy(select(svg.current!), (60 * step[0]) / view.k, (60 * step[1]) / view.k);
  }

  return (
    <div class="viewport">
      <svg ref={svg} role="group" aria-label={label} tabindex={0} onKeyDown={panByKey}>
        {size && children(view, size)}
      </svg>
      <div class="zoom">
        <IconButton name="plus" label="放大" onClick={() => zoomer.scaleBy(select(svg.current!), 1.5)} />
        <IconButton name="minus" label="缩小" onClick={() => zoomer.scaleBy(select(svg.current!), 1 / 1.5)} />
        <IconButton name="fit" label="显示全部" onClick={() => fit(zooms[0])} />
      </div>
    </div>
  );
}

export function boundsOf(points: [x: number, y: number][]): Bounds {
  const [xs, ys] = [points.map(([x]) => x), points.map(([, y]) => y)];
  return [Math.min(...xs), Math.min(...ys), Math.max(...xs), Math.max(...ys)];
}
