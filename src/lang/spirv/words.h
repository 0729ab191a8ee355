/*
 * SPIR-V assembly as tokens. The assembler reads no comment, but two of those that the disassembler
 * writes hold words of the module's header, so each of these is a token, marked as a directive.
 */
#pragma once

#include "lang/lexer.h"

#define SPIRV_VERSION_COMMENT "; Version: "
#define SPIRV_GENERATOR_COMMENT "; Generator: "

void spirv_lex(const char *text, struct tokens *ret);
uint32_t spirv_count_tokens(const char *text);
/* Whether its first word begins an instruction. */
bool spirv_is_assembly(const char *text);
/* Whether the word, which need not end in a NUL, is such as OpLoad. */
bool spirv_is_opcode(const char *word);
/* What follows the first comment that starts so; NULL if there is none. It ends at a newline. */
const char *spirv_find_comment(const char *text, const char *start);
/* 12 is 1.2; 0 if no comment says. */
uint32_t spirv_version(const char *text);
/* A string operand without its quotes. The caller frees it. */
char *spirv_unquote(const char *word);
