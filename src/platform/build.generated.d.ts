/** A hash of the files that this build was made from. Written by `npm run build`. */
export const BUILD: string;
