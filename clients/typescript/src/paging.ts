import { type Answer, unwrap } from "./errors.js";

const limit = 1000;

/**
 * Yields every row of a list, fetching pages as they are needed.
 *
 * ```ts
 * const dags = paginate((page) => baram.api.GET("/dags", { params: { query: page } }), (body) => body.dags);
 * ```
 */
export async function* paginate<Body extends { total_entries: number }, Row>(
  fetchPage: (page: { limit: number; offset: number }) => Promise<Answer<Body>>,
  rowsOf: (body: Body) => Row[],
): AsyncGenerator<Row, void> {
  for (let offset = 0; ;) {
    const body = await unwrap(fetchPage({ limit, offset }));
    const rows = rowsOf(body);
    yield* rows;
    offset += rows.length;
    if (rows.length === 0 || offset >= body.total_entries) return;
  }
}
