import { DashboardReader } from '../../readers/dashboard/dashboard-reader'
import { WaitsReader } from '../../readers/dashboard/waits-reader'
import type { FurtherReader, ReadOptions } from '../../readers/run-reader'
import type { Location } from '../source'
import { parseAddress } from './address'
import { Cluster } from './cluster'
import { type ClusterLimits, Dashboard } from './dashboard'
import { clusterSource } from './source'
import { cleanToken } from './token'

interface ConnectOptions {
  /** Without it, this machine's Ray token is sent if the dashboard asks for one. */
  token?: string
  /** Cancels the connecting. */
  signal?: AbortSignal
  /** Where the private temporary folder is made. */
  tempRoot?: string
  limits?: ClusterLimits
}

interface ConnectedCluster {
  location: Location
  /** Reads what only the dashboard knows of a run. */
  readerFor(options: ReadOptions): FurtherReader
  /** Reads the tasks of a live run that have not ended, and takes its stacks. */
  waitsReader: () => FurtherReader
  close: () => void
}

/** Throws an error whose message is the reason, or the signal's reason when cancelled. */
export async function connectCluster(
  url: string,
  { token = '', signal, tempRoot, limits }: ConnectOptions = {},
): Promise<ConnectedCluster> {
  signal?.throwIfAborted()
  const dashboard = new Dashboard(parseAddress(url), cleanToken(token), limits)
  const cluster = new Cluster(dashboard, tempRoot)
  const close = (): void => cluster.close()
  signal?.addEventListener('abort', close)
  await cluster.update()
  signal?.removeEventListener('abort', close)
  signal?.throwIfAborted()
  const whyNoNodes = cluster.current?.listWarnings[0] ?? 'the cluster lists no living node'
  const reason = cluster.lostBecause ?? (cluster.root.size === 0 ? whyNoNodes : null)
  if (reason) {
    close()
    throw new Error(reason)
  }
  const source = clusterSource(cluster)
  return {
    location: { source, path: cluster.base },
    readerFor: (options) => new DashboardReader(cluster, options),
    waitsReader: () => new WaitsReader(dashboard, cluster),
    close,
  }
}
