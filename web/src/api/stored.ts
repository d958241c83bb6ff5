import { useSyncExternalStore } from "react";

/** A value that the browser keeps between visits and shares between tabs. */
export class Stored<Value extends string> {
  private readonly listeners = new Set<() => void>();

  constructor(
    private readonly key: string,
    private readonly fallback: Value,
  ) {
    addEventListener("storage", (event) => event.key === key && this.announce());
  }

  get = (): Value => (localStorage.getItem(this.key) as Value | null) ?? this.fallback;

  set(value: Value): void {
    localStorage.setItem(this.key, value);
    this.announce();
  }

  subscribe = (listener: () => void): (() => void) => {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  };

  private announce(): void {
    for (const listener of this.listeners) listener();
  }
}

export function useStored<Value extends string>(stored: Stored<Value>): Value {
  return useSyncExternalStore(stored.subscribe, stored.get);
}
