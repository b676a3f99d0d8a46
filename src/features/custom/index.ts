/** A project's own middleware: modules that the registry names, run once `orch trust` has approved their content. */
import type { Feature } from '../../engine/feature.js';
import { moduleMiddleware } from './middleware.js';

export const custom: Feature = { middlewareFor: moduleMiddleware };
