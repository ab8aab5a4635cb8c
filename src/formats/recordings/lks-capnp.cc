/* SPDX-License-Identifier: MIT */

#include "formats/recordings/lks-capnp.h"

#include <capnp/any.h>
#include <capnp/dynamic.h>
#include <capnp/schema-parser.h>
#include <capnp/serialize.h>
#include <cstring>
#include <map>
#include <set>
#include <string>
#include <vector>

using capnp::AnyPointer;
using capnp::AnyStruct;
using capnp::DynamicValue;
using capnp::StructSchema;
using std::string;

struct _LksSchema
{
  capnp::SchemaParser parser;
  std::vector<string> import_folders;
  std::vector<StructSchema> roots;
  std::map<string, int> field_uses; // by name, among union arms and lists
  string error, error_file;
  guint error_line = 0;
};

namespace
{

// Annotations for code generators do not affect the layout, so a missing file of them can be made
// up.
const std::map<string, string> annotation_files = {
  { "c.capnp",
    "@0xc0183dd65ffef0f3; annotation nameinfix (*) :Text; annotation fieldgetset (*) :Void; annotation donotinclude (*) :UInt64; annotation typedefto (*) :Text; annotation namespace (*) :Text;" },
  { "c++.capnp",
    "@0xbdf87d7bb8304e81; annotation namespace (*) :Text; annotation name (*) :Text;" },
};

string
take (char *text)
{
  string copy = text;
  g_free (text);
  return copy;
}

class File final : public capnp::SchemaFile
{
public:
  File (LksSchema &schema, const string &path)
      : schema (schema), path (take (g_canonicalize_filename (path.c_str (), nullptr)))
  {
  }

  kj::StringPtr
  getDisplayName () const override
  {
    return path.c_str ();
  }

  kj::Array<const char>
  readContent () const override
  {
    auto made_up = annotation_files.find (take (g_path_get_basename (path.c_str ())));
    char *text = nullptr;
    string contents;
    if (is_file (path) && g_file_get_contents (path.c_str (), &text, nullptr, nullptr))
      contents = take (text);
    else if (made_up != annotation_files.end ())
      contents = made_up->second;
    else
      reportError ({}, {}, "cannot read the file");
    return kj::heapArray<char> (contents.data (), contents.size ());
  }

  kj::Maybe<kj::Own<SchemaFile> >
  import (kj::StringPtr target) const override
  {
    string name = take (g_path_get_basename (target.cStr ()));
    std::vector<string> folders = schema.import_folders;
    // A schema can also embed a file, and its contents would end up in a report.
    if (!target.endsWith (".capnp"))
      return nullptr;
    folders.insert (folders.begin (), take (g_path_get_dirname (path.c_str ())));
    for (const string &folder : folders)
      if (is_file (folder + "/" + target.cStr ()))
        return open (folder + "/" + target.cStr ());
    if (annotation_files.count (name) > 0)
      return open ("/" + name);
    return nullptr;
  }

  bool
  operator== (const SchemaFile &other) const override
  {
    return getDisplayName () == other.getDisplayName ();
  }

  // Only some versions of libcapnp declare this one.
  virtual bool
  operator!= (const SchemaFile &other) const
  {
    return !(*this == other);
  }

  size_t
  hashCode () const override
  {
    return g_str_hash (path.c_str ());
  }

  void
  reportError (SourcePos start, SourcePos, kj::StringPtr message) const override
  {
    if (!schema.error.empty ())
      return;
    schema.error = message.cStr ();
    schema.error_file = path;
    schema.error_line = start.line + 1;
  }

private:
  static bool
  is_file (const string &name)
  {
    return g_file_test (name.c_str (), G_FILE_TEST_IS_REGULAR);
  }

  kj::Own<SchemaFile>
  open (const string &name) const
  {
    return kj::heap<File> (schema, name);
  }

  LksSchema &schema;
  string path;
};

bool
is_arm (StructSchema::Field field)
{
  return field.getProto ().getDiscriminantValue () != capnp::schema::Field::NO_DISCRIMINANT;
}

void
survey (LksSchema &schema, StructSchema type, std::set<uint64_t> &seen, std::set<uint64_t> &inner)
{
  if (!seen.insert (type.getProto ().getId ()).second)
    return;
  for (auto field : type.getFields ())
    {
      capnp::Type held = field.getType ();
      schema.field_uses[field.getProto ().getName ().cStr ()] += is_arm (field) || held.isList ();
      while (held.isList ())
        held = held.asList ().getElementType ();
      if (!held.isStruct ())
        continue;
      inner.insert (held.asStruct ().getProto ().getId ());
      survey (schema, held.asStruct (), seen, inner);
    }
}

void
find_roots (LksSchema &schema, capnp::ParsedSchema file, const char *header, const char *body)
{
  std::set<uint64_t> seen, inner;
  std::vector<StructSchema> structs;
  for (string name : { header, body })
    {
      capnp::ParsedSchema scope = file;
      for (size_t start = 0, end = 0; end != string::npos; start = end + 1)
        {
          end = name.find ('.', start);
          scope = scope.getNested (name.substr (start, end - start).c_str ());
        }
      schema.roots.push_back (scope.asStruct ());
      survey (schema, scope.asStruct (), seen, inner);
      inner.insert (scope.getProto ().getId ());
    }
  for (auto node : file.getProto ().getNestedNodes ())
    if (file.getNested (node.getName ()).getProto ().isStruct ())
      structs.push_back (file.getNested (node.getName ()).asStruct ());
  for (auto type : structs)
    survey (schema, type, seen, inner);
  for (auto type : structs)
    if (inner.count (type.getProto ().getId ()) == 0)
      schema.roots.push_back (type);
}

class Walk
{
public:
  Walk (LksSchema *schema, const LksCapnpVisitor &visitor) : schema (schema), visitor (visitor) {}

  // Without a schema; or what a newer writer has added past the schema's end.
  void
  untyped (AnyStruct::Reader value,
           const string &path,
           size_t first_word = 0,
           size_t first_pointer = 0)
  {
    auto data = value.getDataSection ();
    auto pointers = value.getPointerSection ();
    for (size_t i = first_word; i < data.size () / sizeof (guint64); i++)
      {
        guint64 word;
        memcpy (&word, data.begin () + i * sizeof word, sizeof word);
        if (word != 0 || first_word + first_pointer == 0)
          tell (item (member (path, "data"), i), std::to_string (GUINT64_FROM_LE (word)),
                LKS_CAPNP_WORD);
      }
    for (size_t i = first_pointer; i < pointers.size (); i++)
      untyped (pointers[i], item (member (path, "pointer"), i));
  }

  void
  typed (capnp::DynamicStruct::Reader value, const string &path)
  {
    auto layout = value.getSchema ().getProto ().getStruct ();
    for (auto field : value.getSchema ().getFields ())
      {
        const char *name = field.getProto ().getName ().cStr ();
        if (is_arm (field))
          {
            if (!(value.which () == field))
              continue;
            tell (path, name, LKS_CAPNP_UNION);
          }
        if (is_arm (field) ||
            (field.getType ().isList () && value.get (field).as<capnp::DynamicList> ().size () > 0))
          count (field);
        if (!field.getType ().isStruct () || value.has (field))
          typed (value.get (field), member (path, name));
      }
    if (!layout.getIsGroup ())
      untyped (AnyStruct::Reader (value), path, layout.getDataWordCount (),
               layout.getPointerCount ());
  }

private:
  string
  member (const string &path, const char *name) const
  {
    return visitor.value == nullptr ? "" : path.empty () ? name : path + "." + name;
  }

  string
  item (const string &path, size_t index) const
  {
    return visitor.value == nullptr ? "" : path + "[" + std::to_string (index) + "]";
  }

  void
  tell (const string &path, const string &text, LksCapnpItem kind = LKS_CAPNP_VALUE)
  {
    if (visitor.value != nullptr)
      visitor.value (path.c_str (), text.data (), text.size (), kind, visitor.user_data);
  }

  void
  count (StructSchema::Field field)
  {
    string name = field.getProto ().getName ().cStr ();
    if (schema->field_uses[name] > 1)
      name = field.getContainingStruct ().getShortDisplayName ().cStr () + ("." + name);
    if (visitor.count != nullptr)
      visitor.count (name.c_str (), visitor.user_data);
  }

  void
  bytes (kj::ArrayPtr<const kj::byte> data, const string &path)
  {
    string text (data.asChars ().begin (), data.size ());
    if (!text.empty () && text.find ('\0') == text.size () - 1)
      text.pop_back ();
    tell (path, text);
  }

  void
  untyped (AnyPointer::Reader pointer, const string &path)
  {
    if (pointer.isStruct ())
      untyped (pointer.getAs<AnyStruct> (), path);
    if (!pointer.isList ())
      return;
    auto list = pointer.getAs<capnp::AnyList> ();
    if (list.getElementSize () == capnp::ElementSize::INLINE_COMPOSITE)
      for (guint i = 0; i < list.size (); i++)
        untyped (list.as<capnp::List<AnyStruct> > ()[i], item (path, i));
    else if (list.getElementSize () == capnp::ElementSize::POINTER)
      for (guint i = 0; i < list.size (); i++)
        untyped (list.as<capnp::List<AnyPointer> > ()[i], item (path, i));
    else
      bytes (list.getRawBytes (), path);
  }

  void
  typed (const DynamicValue::Reader &value, const string &path)
  {
    switch (value.getType ())
      {
      case DynamicValue::STRUCT:
        return typed (value.as<capnp::DynamicStruct> (), path);
      case DynamicValue::LIST:
        for (guint i = 0; i < value.as<capnp::DynamicList> ().size (); i++)
          typed (value.as<capnp::DynamicList> ()[i], item (path, i));
        return;
      case DynamicValue::ANY_POINTER:
        return untyped (value.as<AnyPointer> (), path);
      case DynamicValue::TEXT:
        return tell (path,
                     string (value.as<capnp::Text> ().begin (), value.as<capnp::Text> ().size ()));
      case DynamicValue::VOID:
      case DynamicValue::CAPABILITY:
        return;
      default:
        if (visitor.value != nullptr)
          tell (path, kj::str (value).cStr ());
      }
  }

  LksSchema *schema;
  const LksCapnpVisitor &visitor;
};

// The limit stops a small message whose pointers overlap from standing for a huge one.
class Message
{
  std::vector<capnp::word> words;

public:
  Message (const char *data, size_t length)
      : words (length / sizeof (capnp::word)),
        reader (kj::arrayPtr (static_cast<capnp::word *> (
                                  memcpy (static_cast<void *> (words.data ()), data, length)),
                              words.size ()),
                { 16 * words.size () + 4096, 64 })
  {
  }

  capnp::FlatArrayMessageReader reader;
};

LksSchema *
load_schema (const char *path,
             const char *const *import_folders,
             const char *header,
             const char *body,
             LksSchemaError *error)
{
  auto *self = new LksSchema;
  bool is_parsed = false;
  for (; import_folders != nullptr && *import_folders != nullptr; import_folders++)
    self->import_folders.emplace_back (*import_folders);
  self->import_folders.insert (self->import_folders.end (),
                               { "/usr/local/include", "/usr/include" });
  try
    {
      capnp::ParsedSchema file = self->parser.parseFile (kj::heap<File> (*self, path));
      is_parsed = true;
      if (self->error.empty ())
        find_roots (*self, file, header, body);
      if (self->error.empty ())
        return self;
    }
  catch (const kj::Exception &exception)
    {
      if (self->error.empty () && !is_parsed)
        File (*self, path).reportError ({}, {}, exception.getDescription ());
    }
  *error = { g_strdup (self->error.c_str ()),
             self->error.empty () ? nullptr : g_strdup (self->error_file.c_str ()),
             self->error_line };
  delete self;
  return nullptr;
}

void
free_schema (LksSchema *self)
{
  delete self;
}

const char *
get_root_name (LksSchema *self, int root)
{
  return self->roots[root].getShortDisplayName ().cStr ();
}

// Messages carry no type. The body's shape decides for it; another root's only if no other shares
// it.
int
find_root (LksSchema *self, const char *data, gsize length)
try
  {
    Message message (data, length);
    auto value = message.reader.getRoot<AnyStruct> ();
    int found = LKS_ROOT_UNKNOWN;
    for (int root = LKS_ROOT_BODY;
         root < static_cast<int> (self->roots.size ()) && found != LKS_ROOT_BODY; root++)
      {
        auto layout = self->roots[root].getProto ().getStruct ();
        if (layout.getDataWordCount () * sizeof (capnp::word) != value.getDataSection ().size () ||
            layout.getPointerCount () != value.getPointerSection ().size ())
          continue;
        if (found != LKS_ROOT_UNKNOWN)
          return LKS_ROOT_UNKNOWN;
        found = root;
      }
    return found;
  }

catch (const kj::Exception &)
  {
    return LKS_ROOT_UNKNOWN;
  }

char *
visit (LksSchema *schema, int root, const char *data, gsize length, const LksCapnpVisitor *visitor)
try
  {
    Message message (data, length);
    if (root == LKS_ROOT_UNKNOWN)
      Walk (schema, *visitor).untyped (message.reader.getRoot<AnyStruct> (), "");
    else
      Walk (schema, *visitor)
          .typed (message.reader.getRoot<capnp::DynamicStruct> (schema->roots[root]), "");
    return nullptr;
  }

catch (const kj::Exception &exception)
  {
    return g_strdup (exception.getDescription ().cStr ());
  }

}

const LksCapnp lks_capnp = { load_schema, free_schema, get_root_name, find_root, visit };
