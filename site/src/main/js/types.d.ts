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
  tone: Tone;
  dots: { label: string; value: number; offset: number; text: string; tone: Tone }[];
}

type Tone = "STRONG" | "PLAIN" | "LOSS" | "UNSURE";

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
  kindling: boolean;
  baseline: string | null;
  value: Estimate;
  valueText: string;
  ratio: Estimate | null;
  ratioText: string;
}

interface RunData {
  id: string;
  started: number;
  machine: string;
  quick: boolean;
  readings: ReadingData[];
}
