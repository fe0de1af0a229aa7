/** The format of every record that Steward stores. */
export const FORMAT = 1;
