/** Declares tests that `npm test` leaves to `npm run test:full`, to keep within its time. */
export function slow(declare) {
  if (!process.env.VSMCP_QUICK) declare();
}
