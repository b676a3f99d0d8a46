/** Local state names a place by the way to it from the clone's own state, so that it holds no absolute path. */
import { relative, resolve } from 'node:path';
import type { Project } from './project.js';

export type PathChange = (project: Project, path: string) => string;

export const toKept: PathChange = ({ common }, absolute) => relative(common, absolute);

export const fromKept: PathChange = ({ common }, kept) => resolve(common, String(kept));
