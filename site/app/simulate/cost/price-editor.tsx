import type { PriceList } from "../../../../jsbridge/contract/index.ts";
import { costStrings } from "../../../strings/cost.ts";
import { useStrings } from "../../../strings/use-strings.ts";
import { Button } from "../../../ui/button.tsx";
import { NumberField } from "../../../ui/field.tsx";
import { Disclosure } from "../setup/disclosure.tsx";
import { MAX_PRICE, PRICE_NAMES, pricingOptions, updatePricingOptions } from "./pricing-options.ts";

const TABLE_CLASSES = ["standard", "infrequentAccess"] as const;

export function PriceEditor({ listPrices }: { listPrices: PriceList }) {
  const t = useStrings(costStrings);
  const { region, prices: customPrices } = pricingOptions.value;
  const prices = customPrices ?? listPrices;
  return (
    <Disclosure
      title={t.prices}
      note={customPrices ? t.editedOn(customPrices.asOf) : t.priceSource[region](listPrices.asOf)}
    >
      {TABLE_CLASSES.map((tableClass) => (
        <fieldset key={tableClass} class="price-fields wide">
          <legend>{t.tableClass[tableClass]}</legend>
          {PRICE_NAMES.map((name) => (
            <NumberField
              key={name}
              label={t.price[name]}
              value={prices[tableClass][name]}
              min={0}
              max={MAX_PRICE}
              step="any"
              onChange={(price) => {
                const asOf = new Date().toLocaleDateString("sv");
                updatePricingOptions({
                  prices: { ...prices, asOf, [tableClass]: { ...prices[tableClass], [name]: price } },
                });
              }}
            />
          ))}
        </fieldset>
      ))}
      {customPrices && (
        <Button small class="disclosure-remove" onClick={() => updatePricingOptions({ prices: undefined })}>
          {t.resetPrices}
        </Button>
      )}
    </Disclosure>
  );
}
