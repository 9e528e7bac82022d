#!/usr/bin/env node
import { useCodeCache } from './code-cache'

/** For `scripts/make-code-cache.mjs`. */
export const saveCodeCache = useCodeCache()

void import('./commands')
