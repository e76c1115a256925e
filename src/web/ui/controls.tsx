// Forms and their controls. Every form that changes something carries the sign-in's token against forged requests.
import { type ComponentChildren, createContext, type VNode } from "preact";
import { useContext } from "preact/hooks";
import { isOffered } from "../access/scopes.js";
import { Icon, type IconName } from "./icon.js";
import { useView } from "./view.js";

interface FormProps {
  readonly action: string;
  readonly class?: string;
  /** Sent along unseen. */
  readonly values?: Readonly<Record<string, string | undefined>>;
  readonly upload?: boolean;
  /** Its rows can be chosen together. */
  readonly bulk?: boolean;
  readonly children: ComponentChildren;
}

/** True inside a form that the visitor may read, but not send. */
const Locked = createContext(false);

export function Form({ action, class: style, values, upload, bulk, children }: FormProps): VNode {
  const { visitor } = useView();
  return (
    <form
      method="post"
      action={action}
      class={style}
      enctype={upload ? "multipart/form-data" : undefined}
      data-bulk={bulk}
    >
      <Hidden values={{ csrf: visitor?.csrf, ...values }} />
      <Locked.Provider value={!isOffered(visitor, "POST", action)}>{children}</Locked.Provider>
    </form>
  );
}

export function Hidden({ values }: { values: Readonly<Record<string, string | undefined>> }): VNode {
  const given = Object.entries(values).filter(([, value]) => value !== undefined);
  return (
    <>
      {given.map(([name, value]) => (
        <input type="hidden" name={name} value={value} />
      ))}
    </>
  );
}

interface ButtonProps {
  readonly look?: "primary" | "danger" | "quiet";
  readonly icon?: IconName;
  readonly name?: string;
  readonly value?: string;
  /** Asked before the form is sent. */
  readonly confirm?: string;
  /** Sends the form elsewhere. */
  readonly to?: string;
  readonly children: ComponentChildren;
}

export function Button({ look, icon, name, value, confirm, to, children }: ButtonProps): VNode | null {
  const [{ visitor }, locked] = [useView(), useContext(Locked)];
  if (to ? !isOffered(visitor, "POST", to) : locked) return null;
  return (
    <button
      type="submit"
      class={`button ${look ?? ""}`}
      name={name}
      value={value}
      data-confirm={confirm}
      formaction={to}
    >
      {icon && <Icon name={icon} />}
      {children}
    </button>
  );
}

interface FieldProps {
  readonly label: string;
  readonly name: string;
  readonly value?: string | number;
  readonly wide?: boolean;
  /** Stands under the control. */
  readonly children?: ComponentChildren;
}

function Field({ label, name, wide, control, children }: FieldProps & { control: VNode }): VNode {
  return (
    <div class={wide ? "field wide" : "field"}>
      <label class="label" for={name}>
        {label}
      </label>
      {control}
      {children && (
        <div class="small muted" id={`${name}-help`}>
          {children}
        </div>
      )}
    </div>
  );
}

function useControl({ name, children }: FieldProps): { disabled: boolean; class: string; id: string; name: string } {
  const help = children ? { "aria-describedby": `${name}-help` } : {};
  return { class: "input", id: name, name, disabled: useContext(Locked), ...help };
}

interface InputProps extends FieldProps {
  readonly type?: "text" | "search" | "email" | "number";
  readonly placeholder?: string;
  readonly required?: boolean;
}

export function Input(props: InputProps): VNode {
  const { type = "text", value, placeholder, required } = props;
  const typed: Record<string, string> = type === "number" ? { type, step: "any", min: "0" } : { type };
  return (
    <Field {...props} control={<input {...useControl(props)} {...typed} {...{ value, placeholder, required }} />} />
  );
}

export function TextArea(props: InputProps): VNode {
  const { value, placeholder } = props;
  return (
    <Field
      {...props}
      control={
        <textarea {...useControl(props)} rows={6} placeholder={placeholder}>
          {value}
        </textarea>
      }
    />
  );
}

export function FileDrop(props: FieldProps & { accept: string }): VNode {
  return (
    <Field
      {...props}
      control={<input {...useControl(props)} class="drop" type="file" accept={props.accept} required />}
    />
  );
}

export type Option = readonly [value: string, label: string];

export function Select(props: FieldProps & { options: readonly Option[] }): VNode {
  const chosen = String(props.value ?? "");
  const options = props.options.map(([value, label]) => (
    <option value={value} selected={value === chosen}>
      {label}
    </option>
  ));
  return <Field {...props} control={<select {...useControl(props)}>{options}</select>} />;
}
