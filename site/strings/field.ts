import { defineCatalogue } from "./catalogue.ts";
import { formatNumber } from "./format.ts";

const formatLimit = (limit: number) => formatNumber(limit, 6);

export const fieldStrings = defineCatalogue(
  {
    enterNumber: (isInteger: boolean, min: number, max: number) =>
      `Enter a ${isInteger ? "whole " : ""}number from ${formatLimit(min)} to ${formatLimit(max)}.`,
    correctFields: "A field has an invalid number. Correct it to continue.",
  },
  {
    enterNumber: (isInteger, min, max) =>
      `${formatLimit(min)} から ${formatLimit(max)} までの${isInteger ? "整数" : "数値"}を入力してください。`,
    correctFields: "数値が正しくない入力欄があります。修正すると続行します。",
  },
);
