import type { Rule } from '../../rule'
import { fromUser } from '../../sample'
import { optional } from '../../wording'

export default {
  id: 'port-in-use',
  category: 'resources',
  title: 'A port is already in use',
  summary: '"Address already in use": workers or clusters on one machine want the same port.',
  beats: ['outside-service'],
  matches: (clues) =>
    clues.says('Address already in use', 'EADDRINUSE', 'Only one usage of each socket address') ||
    // Uvicorn only logs it and stops, and then the server's own first request fails.
    (clues.is('ConnectionRefusedError') && clues.log.says('attempting to bind on address … already in use')),
  explain: (clues) => ({
    confidence: 'medium',
    explanation: `Another process already listens on ${optional`port ${clues.find(/(?:port:? |\]:|\d:)(\d{4,5})\b/)}` || 'the port'}. Processes on one node share its ports, so a fixed port works for only one of them.`,
    nextSteps: [
      'Look for a process left from an earlier run, or another job on that node, with `ss -ltnp`.',
      'Do not give several processes one fixed port, such as `MASTER_PORT`: bind to port 0, or give each its own.',
      clues.frameworks.length > 0 &&
        'A framework that picks a free port can lose it to another process before it binds. Then starting again is enough.',
    ],
  }),
  samples: [
    `ERROR:    [Errno 98] error while attempting to bind on address ('::', 3100): address already in use\n${fromUser('ConnectionRefusedError: [Errno 111] Connection refused')}`,
    fromUser('OSError: [Errno 98] Address already in use'),
  ],
  nearMisses: [fromUser('ValueError: name already in use')],
} satisfies Rule
