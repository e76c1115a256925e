// Forms and their controls. Every form that changes something carries the sign-in's token against forged requests,
// and names its page, where it is filled in again if it could not be taken.
import { type ComponentChildren, createContext, type VNode } from "preact";
import { useContext } from "preact/hooks";
import { isOffered } from "../access/scopes.js";
import type { Carried } from "../forms/carried.js";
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
  /** Its buttons are decisions, of which Enter on a checkbox must not take the first. */
  readonly decides?: boolean;
  readonly children: ComponentChildren;
}

/** True inside a form that the visitor may read, but not send. */
const Locked = createContext(false);

type Typed = NonNullable<Carried["form"]>["fields"];
/** What was in this form when it could not be taken. */
const Restored = createContext<Typed | undefined>(undefined);

/** A page may have many forms with one action, which their unseen values tell apart. */
function restoredIn(
  { action, values: { shown: _, ...own } = {} }: FormProps,
  form: Carried["form"],
): Typed | undefined {
  const isSame = Object.entries(own).every(([name, value]) => value === undefined || form?.fields[name] === value);
  return form?.action === action && isSame ? form.fields : undefined;
}

export function Form(props: FormProps): VNode {
  const { action, class: style, values, upload, bulk, decides, children } = props;
  const { visitor, once, carried, linkWith } = useView();
  const restored = restoredIn(props, carried?.form);
  const shown = restored?.shown?.toString() ?? values?.shown;
  return (
    <form
      method="post"
      action={action}
      class={style}
      enctype={upload ? "multipart/form-data" : undefined}
      data-bulk={bulk}
    >
      <Hidden values={{ csrf: visitor?.csrf, once, page: visitor && linkWith({}), ...values, shown }} />
      {/* Enter presses a form's first button, and outside a dialog this one does nothing. Chromium skips a disabled one. */}
      {decides && <button type="submit" formmethod="dialog" hidden />}
      <Locked.Provider value={!isOffered(visitor, "POST", action)}>
        <Restored.Provider value={restored}>{children}</Restored.Provider>
      </Locked.Provider>
    </form>
  );
}

interface StaffLinkProps {
  readonly href: string;
  /** For staff whose role does not reach that page. */
  readonly otherwise?: string;
  readonly children: ComponentChildren;
}

export function StaffLink({ href, otherwise, children }: StaffLinkProps): ComponentChildren {
  return isOffered(useView().visitor, "GET", href) ? <a href={href}>{children}</a> : otherwise;
}

interface SearchProps {
  readonly action: string;
  readonly value: string | undefined;
  readonly label?: string;
  readonly placeholder?: string;
  /** Stands after the button. */
  readonly children?: ComponentChildren;
}

export function SearchForm({ action, label = "Search", children, ...input }: SearchProps): VNode {
  return (
    <form action={action} class="strip fields">
      <Input name="search" label={label} type="search" wide {...input} />
      <Button icon="search">Search</Button>
      {children}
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

const useValue = ({ name, value }: FieldProps): FieldProps["value"] =>
  useContext(Restored)?.[name]?.toString() ?? value;

interface CheckboxProps {
  readonly name: string;
  readonly value: string;
  /** Its label, unless another element is. */
  readonly children?: ComponentChildren;
  readonly labelledBy?: string;
}

export function Checkbox({ name, value, labelledBy, children }: CheckboxProps): VNode {
  const box = { name, value, checked: [useContext(Restored)?.[name]].flat().includes(value) };
  if (labelledBy) return <input type="checkbox" {...box} aria-labelledby={labelledBy} />;
  return (
    <label class="tick">
      <input type="checkbox" {...box} />
      <span>{children}</span>
    </label>
  );
}

interface InputProps extends FieldProps {
  readonly type?: "text" | "search" | "email" | "number";
  readonly placeholder?: string;
  readonly required?: boolean;
}

export function Input(props: InputProps): VNode {
  const { type = "text", placeholder, required } = props;
  const value = useValue(props);
  const typed: Record<string, string> = type === "number" ? { type, step: "any", min: "0" } : { type };
  return (
    <Field {...props} control={<input {...useControl(props)} {...typed} {...{ value, placeholder, required }} />} />
  );
}

export function TextArea(props: InputProps): VNode {
  const [value, { placeholder }] = [useValue(props), props];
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
  const chosen = String(useValue(props) ?? "");
  const options = props.options.map(([value, label]) => (
    <option value={value} selected={value === chosen}>
      {label}
    </option>
  ));
  return <Field {...props} control={<select {...useControl(props)}>{options}</select>} />;
}
