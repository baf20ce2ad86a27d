import { Button } from "./button.tsx";
import { Icon, type IconName } from "./icon.tsx";

interface RowButtonProps {
  icon: IconName;
  label: string;
  /** The row's name, which gives each row's button a distinct accessible name. */
  subject: string;
  onClick: () => void;
}

export function RowButton({ icon, label, subject, onClick }: RowButtonProps) {
  return (
    <Button
      variant="quiet"
      class="row-button"
      ignoresDoubleClick
      aria-label={`${label}: ${subject}`}
      title={label}
      onClick={onClick}
    >
      <Icon name={icon} />
    </Button>
  );
}
