import { Minus, Plus, Scan } from "lucide-react";
import { type ReactNode, useEffect, useLayoutEffect, useRef, useState } from "react";
import { useSize } from "../ui/useSize";
import type { Box, Layout } from "./layout";

interface Props {
  label: string;
  layout: Layout;
  /** The node whose edges stand out, and which is kept in view. */
  selected?: string;
  render: (id: string) => ReactNode;
}

const margin = 40;
/** What is drawn changes only after a scroll of this many pixels, and reaches as far beyond the view. */
const step = 300;
const [smallest, largest] = [0.25, 1.5];

/** Draws the part of a layout that is in view. It pans by scrolling or dragging, and zooms by its buttons or Ctrl and the wheel. */
export function Diagram({ label, layout, selected, render }: Props): ReactNode {
  const scroller = useRef<HTMLDivElement>(null);
  const size = useSize(scroller);
  const [scrollX, setScrollX] = useState(0);
  const [scrollY, setScrollY] = useState(0);
  const [zoom, setZoom] = useState<number>();
  const fitting = Math.min(1, (size.width - 2 * margin) / layout.width, (size.height - 2 * margin) / layout.height);
  // Unasked, it does not shrink past what can be read.
  const scale = Math.min(largest, Math.max(smallest, zoom ?? Math.max(0.7, fitting)));
  const left = Math.max(margin, (size.width - layout.width * scale) / 2);
  const top = Math.max(margin, (size.height - layout.height * scale) / 2);

  const lastScale = useRef(scale);
  useLayoutEffect(() => {
    const { scrollLeft, scrollTop, clientWidth, clientHeight } = scroller.current!;
    const ratio = scale / lastScale.current;
    lastScale.current = scale;
    if (zoom)
      scroller.current!.scrollTo(
        (scrollLeft + clientWidth / 2) * ratio - clientWidth / 2,
        (scrollTop + clientHeight / 2) * ratio - clientHeight / 2,
      );
  }, [scale, zoom]);

  const focus = useRef<HTMLDivElement>(null);
  useEffect(() => void focus.current?.scrollIntoView({ block: "nearest", inline: "nearest" }), [selected, size.width]);

  useEffect(() => {
    const stop = new AbortController();
    const onWheel = (event: WheelEvent): void => {
      if (!event.ctrlKey) return;
      event.preventDefault();
      setZoom(lastScale.current * Math.exp(-event.deltaY / 300));
    };
    // React's own wheel listeners are passive, and so cannot keep the browser from zooming the page.
    scroller.current!.addEventListener("wheel", onWheel, { passive: false, signal: stop.signal });
    return () => stop.abort();
  }, []);

  const view = {
    x: (scrollX - left - step) / scale,
    y: (scrollY - top - step) / scale,
    width: (size.width + 2 * step) / scale,
    height: (size.height + 2 * step) / scale,
  };
  const inView = (box: Box): boolean =>
    box.x <= view.x + view.width && box.x + box.width >= view.x && box.y <= view.y + view.height && box.y + box.height >= view.y;
  // A wide fan passes thousands of edges through the view, on top of each other. Those that end in it tell something.
  const passing = layout.edges.filter(({ bounds }) => inView(bounds));
  const ending = (id: string): number => Number(inView(layout.boxes.get(id)!));
  const edges =
    passing.length <= 300 ? passing : passing.sort((a, b) => ending(b.from) + ending(b.to) - ending(a.from) - ending(a.to)).slice(0, 300);
  return (
    <div className="diagram">
      <div
        ref={scroller}
        role="group"
        aria-label={label}
        tabIndex={0}
        onScroll={({ currentTarget }) => {
          setScrollX(Math.round(currentTarget.scrollLeft / step) * step);
          setScrollY(Math.round(currentTarget.scrollTop / step) * step);
        }}
        onMouseMove={(event) => event.buttons === 1 && event.currentTarget.scrollBy(-event.movementX, -event.movementY)}
      >
        <div
          className="extent"
          style={{ width: left + layout.width * scale + margin - 1, height: top + layout.height * scale + margin - 1 }}
        >
          <div className="plane" style={{ transform: `translate(${left}px, ${top}px) scale(${scale})` }}>
            <svg aria-hidden>
              <marker
                id="arrow"
                viewBox="0 0 8 8"
                refX="7"
                refY="4"
                markerWidth="8"
                markerHeight="8"
                markerUnits="userSpaceOnUse"
                orient="auto"
              >
                <path d="M0 0 8 4 0 8z" />
              </marker>
              {edges.map(({ from, to, path }) => (
                <path
                  key={`${from} ${to}`}
                  d={path}
                  markerEnd="url(#arrow)"
                  className={from === selected || to === selected ? "edge lit" : "edge"}
                />
              ))}
            </svg>
            {[...layout.boxes].map(
              ([id, box]) =>
                (inView(box) || id === selected) && (
                  <div
                    key={id}
                    ref={id === selected ? focus : undefined}
                    className="place"
                    style={{ left: box.x, top: box.y, width: box.width, height: box.height }}
                  >
                    {render(id)}
                  </div>
                ),
            )}
          </div>
        </div>
      </div>
      <span className="joined zoom">
        <button aria-label="Zoom out" disabled={scale <= smallest} onClick={() => setZoom(scale / 1.3)}>
          <Minus />
        </button>
        <button aria-label="Fit to the window" onClick={() => setZoom(fitting)}>
          <Scan />
        </button>
        <button aria-label="Zoom in" disabled={scale >= largest} onClick={() => setZoom(scale * 1.3)}>
          <Plus />
        </button>
      </span>
    </div>
  );
}
