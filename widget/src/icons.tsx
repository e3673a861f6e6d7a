const PATHS = {
  back: "M15 5l-7 7 7 7",
  check: "M5 13l5 5 9-11",
  close: "M6 6l12 12M18 6L6 18",
  code: "M9 7l-5 5 5 5M15 7l5 5-5 5",
  download: "M12 4v11M7 11l5 5 5-5M5 20h14",
  expand: "M14 5h5v5M19 5l-8 8M18 14v5H5V6h5",
  fit: "M4 9V4h5M15 4h5v5M20 15v5h-5M9 20H4v-5",
  graph:
    "M8 7l8 1M7 9l3 7M17 10l-4 6M4 7a2 2 0 104 0 2 2 0 10-4 0M16 8a2 2 0 104 0 2 2 0 10-4 0M9.5 18a2 2 0 104 0 2 2 0 10-4 0",
  key: "M5 11h14v9H5zM8 11V8a4 4 0 018 0v3",
  leave: "M10 5H5v14h5M10 12h10M16 8l4 4-4 4",
  list: "M9 7h11M9 12h11M9 17h11M4 7h1M4 12h1M4 17h1",
  map: "M4 4h16v16H4zM4 12h16M12 4v16",
  minus: "M5 12h14",
  plus: "M12 5v14M5 12h14",
  send: "M12 19V5M6 11l6-6 6 6",
};

export type IconName = keyof typeof PATHS;

export const Icon = ({ name }: { name: IconName }) => (
  <svg class="icon" viewBox="0 0 24 24" aria-hidden="true">
    <path d={PATHS[name]} />
  </svg>
);

export const IconButton = ({ name, label, onClick }: { name: IconName; label: string; onClick: () => void }) => (
  <button class="plain square" aria-label={label} title={label} onClick={onClick}>
    <Icon name={name} />
  </button>
);

/** Folded strata. */
export const Logo = () => (
  <svg class="logo" viewBox="4 3 24 24" fill="none" stroke-width="2.4" stroke-linecap="round" aria-hidden="true">
    {["#fff", "#e6c58a", "#9cc7ba"].map((colour, layer) => (
      <path d={`M6 ${11 + 6 * layer}c4 0 5-4 9-4s6 4 11 4`} stroke={colour} />
    ))}
  </svg>
);
