// Serve's proxy may log an error of its own over a request that a replica failed, as when a stream breaks off.
import { groupBy } from '../../model/group-by'
import type { Link } from '../../model/incident'
import type { Linking } from '../linking'
import { reportsDeath } from '../questions'

const SAME_REQUEST: Link = {
  kind: 'came-after',
  confidence: 'high',
  reason: 'Serve raised it over a request that had failed in a replica.',
}

export function linkSameRequest({ failures, incidents }: Linking): void {
  for (const ofRequest of groupBy(failures, ({ serving }) => serving?.requestId).values()) {
    // A console drops repeated frames, so only another printing may have the user's line.
    const first = ofRequest.find((failure) => incidents.of(failure).origin.userFrame)
    for (const failure of ofRequest) {
      const { origin } = incidents.of(failure)
      const isServesOwn = !origin.userFrame && origin.root.frames.at(-1)?.owner === 'ray' && !reportsDeath(origin)
      if (first && isServesOwn) incidents.link(incidents.of(first), incidents.of(failure), SAME_REQUEST)
    }
  }
}
