// What the name of an actor, a task or a file says of its unit.

const REPLICA = /^ServeReplica:(?:([^:.]+):)?([^:.(]+)/
const OPERATOR_ACTOR = /^MapWorker\((.+)\)$/
const OPERATOR_TASK =
  /^(?:Map|MapBatches|FlatMap|Filter)\(|\w->|\)->|^Read(?:CSV|Parquet|JSON|Text|Image|Binary|Range|Numpy|TFRecord)$|^Write$/
const RAYS_OWN =
  /^(?:ServeController|(?:HTTP)?ProxyActor|JobSupervisor|TrainController|TrainStateActor|SynchronizationActor|PlacementGroupCleaner|_StatsActor|_?AutoscalingCoordinatorActor|AutoscalingRequester|ActorLocationTracker)$/

export interface Deployment {
  name: string
  /** As Serve's logs give it, with its application: `default_Embedder`. */
  id: string
}

/** The actor or task in a name such as `ray::Worker.step()`. */
export function calledIn(process: string): string {
  return process.replace(/^ray::/, '').replace(/(?:\.\w+)?\(\)$/, '')
}

export function deploymentOf(name: string, app = ''): Deployment {
  return { name, id: app ? `${app}_${name}` : name }
}

export function deploymentNamed(worker: string | undefined): Deployment | null {
  const [, app, name] = REPLICA.exec(calledIn(worker ?? '')) ?? []
  return name ? deploymentOf(name, app) : null
}

/** The Ray Data operator, or the several that were fused into one. */
export function operatorNamed(worker: string | undefined): string | null {
  const name = calledIn(worker ?? '')
  return OPERATOR_ACTOR.exec(name)?.[1] ?? (OPERATOR_TASK.test(name) ? name : null)
}

/** The actors that Ray's libraries start for themselves. */
export function isRaysOwnActor(worker: string | undefined): boolean {
  return RAYS_OWN.test(calledIn(worker ?? ''))
}

/** The rank in a name such as `rank_3.log`, `rank3/stack.txt` or `Worker[rank=3]`. */
export function rankIn(name: string): number | null {
  const rank = /(?<!local[_ -]?|node[_ -]?)(?<![a-z])rank[\s_=:-]{0,3}(\d{1,6})(?!\d)/i.exec(name)?.[1]
  return rank === undefined ? null : Number(rank)
}
