/** Reports whether `acceptEncoding`, the request header of that name, lists Brotli with a weight other than 0. */
export function acceptsBrotli(acceptEncoding: string | null | undefined): boolean {
  return /(^|,)\s*br\s*(,|$|;\s*q=(1|0\.0*[1-9]))/i.test(acceptEncoding ?? "");
}
