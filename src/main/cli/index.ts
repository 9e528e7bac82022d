#!/usr/bin/env node
import { loadFromCodeCache } from '../code-cache'

/** For `scripts/make-code-cache.mjs`. */
export const saveCodeCache = loadFromCodeCache()

void import('./commands')
