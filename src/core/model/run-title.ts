import type { RunDescription } from './run'

/** What people see a run called. Its `name` is what files and scripts go by. */
export function runTitle({ name, script }: Pick<RunDescription, 'name' | 'script'>): string {
  return script ?? name
}
