import { keepPreviousData, QueryClient, useMutation, useQuery, type UseMutationResult, type UseQueryResult } from "@tanstack/react-query";
import { BaramError, type operations, type paths, type Schemas, unwrap } from "baram-client";
import { parseExact } from "./json";
import { baram, token } from "./session";

export const cache = new QueryClient({
  defaultOptions: {
    // The server may well be on this machine, so what the browser believes about the internet does not count.
    queries: { networkMode: "always", retry: (failures, error) => failures < 2 && !(error instanceof BaramError && error.status < 500) },
    mutations: { networkMode: "always" },
  },
});

token.subscribe(() => cache.clear());

type Get<P extends keyof paths> = paths[P] extends { get: infer Op } ? Op : never;
type Answer<P extends keyof paths> = Get<P> extends { responses: { 200: { content: { "application/json": infer Body } } } } ? Body : never;
type Params<P extends keyof paths> = Get<P> extends { parameters: infer Parameters } ? Parameters : never;

export interface GetOptions {
  enabled?: boolean;
  /** Shows the last answer until the one for new parameters is there. */
  keep?: boolean;
  /** Never shows an answer from an earlier visit. It is for what fills a form. */
  fresh?: boolean;
  /** Asks again every few seconds. It is for what the event stream does not announce. */
  poll?: boolean;
  /** Says which events make the answer stale, in place of the rule for its path. */
  staleOn?: (event: Schemas["Event"]) => boolean;
}

/** Reads a route of the API. The event stream keeps the answer current: see live.ts. */
export function useGet<P extends keyof paths>(path: P, params?: Params<P>, options: GetOptions = {}): UseQueryResult<Answer<P>> {
  return useQuery({
    queryKey: [path, params ?? {}],
    queryFn: async ({ signal }) => {
      const init = { params, signal, parseAs: "text", headers: { Accept: "application/json" } };
      return parseExact(await unwrap<string>(baram.api.GET(path as never, init as never))) as Answer<P>;
    },
    enabled: options.enabled,
    placeholderData: options.keep ? keepPreviousData : undefined,
    ...(options.fresh && { gcTime: 0 }),
    refetchInterval: options.poll && 5000,
    meta: { staleOn: options.staleOn },
  });
}

/** Makes a change, and then reads again whatever is on the page. */
export function useChange<Input = void, Output = unknown>(
  change: (input: Input) => Promise<Output>,
): UseMutationResult<Output, Error, Input> {
  return useMutation({ mutationFn: async (input: Input) => change(input), onSuccess: () => void cache.invalidateQueries() });
}

export type Operation = keyof operations;

export function useCaller(): UseQueryResult<Schemas["Caller"]> {
  // The shell asks once; the many buttons that check a right must not each ask again.
  return useQuery({ queryKey: ["/auth/me", {}], queryFn: () => unwrap(baram.api.GET("/auth/me")), staleTime: 60_000 });
}

/** Returns a test of whether the user may use an operation. No operation at all is allowed to everybody. */
export function useMay(): (operation?: Operation) => boolean {
  const allowed = useCaller().data?.operations;
  return (operation) => !operation || Boolean(allowed?.includes(operation));
}
