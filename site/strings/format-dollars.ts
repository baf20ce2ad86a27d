const createDollarFormat = (options: Intl.NumberFormatOptions) =>
  new Intl.NumberFormat("en-US", { style: "currency", currency: "USD", ...options });

const [fractionalCentFormat, centFormat, wholeDollarFormat] = [
  createDollarFormat({ maximumSignificantDigits: 3 }),
  createDollarFormat({}),
  createDollarFormat({ maximumFractionDigits: 0 }),
];

export function formatDollars(amount: number): string {
  if (amount >= 1000) return wholeDollarFormat.format(amount);
  // Subtracting the free tier can leave a floating-point residue, which is shown as $0.
  return amount < 0.005 ? (amount > 1e-12 ? "<$0.01" : "$0") : centFormat.format(amount);
}

/** Formats the price of one request, which is often a fraction of a cent, with three significant digits below $1. */
export function formatPrice(amount: number): string {
  return amount > 0 && amount < 1 ? fractionalCentFormat.format(amount) : formatDollars(amount);
}
