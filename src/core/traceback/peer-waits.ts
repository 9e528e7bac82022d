// What torch, Gloo and NCCL say in a rank whose peer never came or went away.
import type { ChainNode } from '../model/finding'

const WAITED_FOR_PEER = new RegExp(
  [
    /watchdog (?:caught|thread|timeout|got stuck)|NCCL.{0,40}watchdog|collective operation|NCCL communicator was aborted|remote process exit/,
    /Connection reset by peer \[|Connection closed by peer|Timed out waiting \d+ms|timeout caused pair closure/,
    /gloo\/transport\/[\w/.]+:\d+\] (?:Read error|Socket (?:unexpectedly )?closed|writev|(?:Read|Write) timeout)/,
    /(?:pass|reached|in) monitoredBarrier|in store based barrier/,
    /seconds waiting for clients|client socket has timed out|wait timeout after \d+ms|Failed to recv, got 0 bytes/,
  ]
    .map(({ source }) => source)
    .join('|'),
  'i',
)

export function isWaitForPeer({ message }: ChainNode): boolean {
  return WAITED_FOR_PEER.test(message.slice(0, 4000))
}
