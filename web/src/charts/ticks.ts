const steps = [
  0.001, 0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 21_600, 43_200,
];

/** About five round durations, in seconds, from zero to the first one that covers the longest. */
export function ticksUpTo(longest: number): number[] {
  const step = steps.find((step) => step * 5 >= longest) ?? Math.ceil(longest / 5 / 86_400) * 86_400;
  return Array.from({ length: Math.max(1, Math.ceil(longest / step)) + 1 }, (_, i) => i * step);
}
