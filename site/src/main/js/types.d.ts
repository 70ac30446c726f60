// The data that the pages hand to their scripts. Each type mirrors the Java record of its name.

declare const Chart: typeof import("chart.js").Chart;

interface Axis {
  log: boolean;
  min: number;
  max: number;
  ticks: { value: number; label: string }[];
}

interface Row {
  label: string;
  value: number;
  low: number;
  high: number;
  target: number | null;
  text: string;
  tone: "STRONG" | "PLAIN" | "LOSS" | "UNSURE";
}

interface Figure {
  axis: Axis;
  origin: number | null;
  groups: { heading: string; rows: Row[] }[];
}

interface Estimate {
  median: number;
  low: number;
  high: number;
  judged: boolean;
}

interface Line {
  axis: Axis;
  points: { when: string; revision: string; ratio: Estimate; text: string; noise: string }[];
}

interface ReadingData {
  key: string;
  label: string;
  variant: string;
  value: Estimate;
  valueText: string;
  ratio: Estimate | null;
  ratioText: string;
}

interface RunData {
  id: string;
  machine: string;
  quick: boolean;
  readings: ReadingData[];
}
