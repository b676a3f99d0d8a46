/** `node hook.cjs HOST`. From version 22 on Node can keep compiled code, but only of what is loaded after it is asked. */
const modules: { enableCompileCache?(): void } = require('node:module');

modules.enableCompileCache?.();
require('./hook-main.cjs');
