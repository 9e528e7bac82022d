import { pMapIterable } from 'p-map'
import type { Source } from '../../sources/source'

/**
 * Reads each item and gives the results in the items' order. Where a source answers slowly but many at once, later
 * items are read meanwhile, so `read` must not depend on the items before.
 */
export async function* readAhead<Item, Result>(
  items: Iterable<Item>,
  sources: Source[],
  read: (item: Item) => Promise<Result>,
): AsyncGenerator<Result> {
  const concurrency = Math.max(1, ...new Set(sources.map(({ parallelReads = 1 }) => parallelReads)))
  if (concurrency === 1) for (const item of items) yield await read(item)
  else
    yield* pMapIterable(items, read, { concurrency, backpressure: 2 * concurrency }) as AsyncIterable<Awaited<Result>>
}

/** The same for a list of files or folders, with all results at once. */
export async function readEach<Item, Result>(
  items: Item[],
  placeOf: (item: Item) => { source: Source },
  read: (item: Item) => Promise<Result>,
): Promise<Result[]> {
  const results: Result[] = []
  const sources = items.map((item) => placeOf(item).source)
  for await (const result of readAhead(items, sources, read)) results.push(result)
  return results
}
