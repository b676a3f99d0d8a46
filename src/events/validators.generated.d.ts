/** By event type. Written by `npm run generate`. */
export const validators: ReadonlyMap<unknown, (value: unknown) => boolean>;
/** Why a validator last gave false. `path` is a JSON pointer. */
export const lastFlaw: Readonly<{ path: string; message: string }>;
