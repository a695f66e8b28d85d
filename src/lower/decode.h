#pragma once

#include "lower/builder.h"
#include "lower/locations.h"
#include "lower/scopes.h"
#include "lower/symbol_table.h"

namespace warplab::lower {

// What the functions of one program share while they are decoded.
struct DecodeContext {
  const SymbolTable& symbols;
  // The program's functions, as indices into the symbol table's.
  std::span<const u32> functions;
  const SharedPlacement& shared;
  LocationTable& locations;
};

// Turns a function's syntax into basic blocks, in no particular order after the first.
// What cannot be decoded becomes `$unsupported`, and so fails only if it is reached.
Function decode(const DecodeContext& context, u32 function);

// Turns operands as PTX writes them into registers and immediates. Where one needs computing, such
// as a special register or an address in the frame, it emits the instruction first.
class OperandResolver {
 public:
  OperandResolver(const DecodeContext& context, const LinkedFunction& linked, const Scopes& scopes,
                  Builder& builder)
      : context_(context), linked_(linked), scopes_(scopes), builder_(builder) {}

  // Appends one operand for each register or literal in `operand`. Literals take on `type`.
  void resolve(const ptx::Operand& operand, std::optional<ptx::Type> type,
               std::vector<Operand>& into);
  std::optional<Declared> find(std::string_view name) const { return scopes_.find(name, scope); }
  Operand frame_address(u64 offset, std::string_view name = {});

  // Keeps the first reason why the current instruction cannot be decoded.
  void complain(std::string what) {
    if (complaint.empty()) complaint = std::move(what);
  }

  // The { } scope of the current instruction.
  u32 scope = 0;
  std::string complaint;

 private:
  void resolve_name(const ptx::Operand& operand, std::vector<Operand>& into);
  std::optional<u64> symbol_address(std::string_view name,
                                    const std::optional<Declared>& declared) const;
  Operand negation(const Operand& operand);
  Operand special_register(std::string_view name);

  const DecodeContext& context_;
  const LinkedFunction& linked_;
  const Scopes& scopes_;
  Builder& builder_;
};

// PTX passes a call's parameters through memory. Lowering keeps them in registers instead, so that
// a uniform argument stays uniform. These turn one element of an ld.param or st.param into register
// operations on the parameter's words, and return false if it lies outside them.
bool read_parameter(Builder& builder, std::span<const Operand> words, u64 offset, ptx::Type type,
                    const Operand& into);
bool write_parameter(Builder& builder, std::span<const Operand> words, u64 offset, ptx::Type type,
                     const Operand& from);

}  // namespace warplab::lower
