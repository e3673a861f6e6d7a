// What the server sends. /openapi.json describes each field.

export type HoldingRow = { id: string; title: string; year: number | null };
export type Group = { key: string; count: number };
export type Passage = { holding: string; title: string; text: string; source: string };
export type Chip = { id: string | null; text: string };
export type Card = Record<string, string[] | undefined>;

type Said = { headline: string; context: unknown; suggestions: string[] };

export type Answer = Said & {
  understood: string;
  cypher: string;
  params: object;
  notes: string[];
  offset: number;
  display: { chips: Chip[]; cards: Record<string, Card>; unit: string; over_time: boolean; mapped: boolean };
} & (
    | { kind: "holdings"; total: number; holdings: HoldingRow[]; details: { label: string; values: string[] }[] }
    | { kind: "boolean"; total: number; holdings: HoldingRow[]; boolean: boolean }
    | { kind: "values"; total: number; values: string[] }
    | { kind: "groups"; total: number; groups: Group[] }
    | { kind: "passages"; total: number; passages: Passage[] }
    | { kind: "count"; count: number }
  );

export type Reply = Answer | (Said & ({ kind: "clarify"; options: string[] } | { kind: "declined" | "chat" }));

export const isAnswer = (reply: Reply): reply is Answer => "understood" in reply;

export type Edit = { remove: string } | { narrow: string } | { offset: number };

export type Opening = {
  holdings: number;
  examples: string[];
  types: Record<string, string>;
  longest_question: number;
  logs_questions: boolean;
};

export type Completion = { name: string; type: string; replaces: string };

export type Fact = {
  inferred: boolean;
  role: string;
  type: string;
  value: string;
  source: string;
  text: number | null;
  span: [number, number] | null;
};
export type HoldingPage = { id: string; title: string; facts: Fact[]; texts: { label: string; text: string }[] };

export type GraphNode = { type: string; name: string; label: string };
export type Subgraph = {
  nodes: GraphNode[];
  edges: { start: number; end: number; label: string }[];
  around: boolean;
  shown: number;
  total: number;
};

export type Footprint = {
  sheets: string[];
  box: [west: number, south: number, east: number, north: number];
  scale: number;
  assumed: boolean;
  total: number;
  holdings: HoldingRow[];
};
export type Coverage = { total: number; placed: number; footprints: Footprint[]; omitted: number };

export type Unanswered = {
  size: number;
  questions: { question: string; understood: string; reason: string; times: number; last: string }[];
};

export type ReviewItem = {
  id: string;
  proposal: string;
  holding: string | null;
  title: string;
  score: number;
  reason: string;
  effect: string;
};
export type ReviewItems = { total: number; items: ReviewItem[] };
