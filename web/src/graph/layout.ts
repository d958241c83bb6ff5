import dagre from "@dagrejs/dagre";

export interface Box {
  x: number;
  y: number;
  width: number;
  height: number;
}

export interface Shape {
  /** Each comes after those that lead to it, where the edges allow. */
  nodes: { id: string; label: string; parent?: string }[];
  /** Frames around nodes, the outer ones first. */
  frames: { id: string; parent?: string }[];
  edges: [from: string, to: string][];
}

export interface Layout {
  width: number;
  height: number;
  boxes: Map<string, Box>;
  edges: { from: string; to: string; path: string; bounds: Box }[];
}

type Point = Pick<Box, "x" | "y">;

const height = 48;
const gap = { x: 56, y: 18 };
const widthOf = (label: string): number => Math.min(300, Math.max(150, 56 + label.length * 7.2));

/** Dagre's time grows much faster than the graph, so a graph past this many nodes and edges is set in plain columns. */
const mostForDagre = 600;

export function layOut(shape: Shape): Layout {
  const { boxes, bends } = shape.nodes.length + shape.edges.length <= mostForDagre ? untangled(shape) : inColumns(shape);
  const edges = shape.edges.map(([from, to]) => {
    const [a, b] = [boxes.get(from)!, boxes.get(to)!];
    const points = [{ x: a.x + a.width, y: a.y + height / 2 }, ...bends(from, to), { x: b.x - 2, y: b.y + height / 2 }];
    const [xs, ys] = [points.map(({ x }) => x), points.map(({ y }) => y)];
    const [x, y] = [Math.min(...xs), Math.min(...ys)];
    return { from, to, path: curveThrough(points), bounds: { x, y, width: Math.max(...xs) - x, height: Math.max(...ys) - y } };
  });
  const size = { width: 1, height: 1 };
  for (const box of boxes.values())
    [size.width, size.height] = [Math.max(size.width, box.x + box.width), Math.max(size.height, box.y + box.height)];
  return { ...size, boxes, edges };
}

function curveThrough(points: Point[]): string {
  return points
    .map(({ x, y }, i) => {
      const before = points[i - 1];
      return before ? `C${(before.x + x) / 2},${before.y} ${(before.x + x) / 2},${y} ${x},${y}` : `M${x},${y}`;
    })
    .join("");
}

interface Placement {
  boxes: Map<string, Box>;
  bends: (from: string, to: string) => Point[];
}

function untangled({ nodes, frames, edges }: Shape): Placement {
  const graph = new dagre.graphlib.Graph({ compound: true });
  graph.setGraph({ rankdir: "LR", ranksep: frames.length > 0 ? gap.x * 0.7 : gap.x, nodesep: frames.length > 0 ? 36 : gap.y });
  for (const { id } of frames) graph.setNode(id, {});
  for (const { id, label } of nodes) graph.setNode(id, { width: widthOf(label), height });
  for (const { id, parent } of [...frames, ...nodes]) if (parent) graph.setParent(id, parent);
  for (const [from, to] of edges) graph.setEdge(from, to, {});
  dagre.layout(graph);
  const boxes = new Map(
    graph.nodes().map((id) => {
      const { x, y, width, height } = graph.node(id) as Box;
      return [id, { x: x - width / 2, y: y - height / 2, width, height }];
    }),
  );
  // An edge between neighbouring columns has one bend, which a plain curve does not need.
  return { boxes, bends: (from, to) => (graph.edge(from, to) as { points: Point[] }).points.slice(2, -2) };
}

function inColumns({ nodes, edges }: Shape): Placement {
  const upstream = Map.groupBy(edges, ([, to]) => to);
  const width = nodes.reduce((most, { label }) => Math.max(most, widthOf(label)), 0);
  const boxes = new Map<string, Box>();
  const nextFree = new Map<number, number>();
  for (const { id } of nodes) {
    const before = (upstream.get(id) ?? []).flatMap(([from]) => boxes.get(from) ?? []);
    const x = before.reduce((most, box) => Math.max(most, box.x + width + gap.x), 0);
    const y = Math.max(
      nextFree.get(x) ?? 0,
      before.reduce((least, box) => Math.min(least, box.y), before[0]?.y ?? 0),
    );
    nextFree.set(x, y + height + gap.y);
    boxes.set(id, { x, y, width, height });
  }
  return { boxes, bends: () => [] };
}
