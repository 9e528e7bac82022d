import { loadFromCodeCache } from '../code-cache'

loadFromCodeCache()
void import('./worker')
