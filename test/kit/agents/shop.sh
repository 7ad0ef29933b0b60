# The MCP server "shop": one JSON-RPC message per line on stdin and stdout.

reply() { printf '{"jsonrpc":"2.0","id":%s,"result":%s}\n' "$id" "$1"; }
reply_text() { reply '{"content":[{"type":"text","text":"'"$1"'"}]}'; }

while IFS= read -r request; do
	# The id comes before any inner object, or last of all.
	id=$(printf '%s\n' "$request" | sed -n -e 's/^{[^{]*"id":\([^,}]*\).*/\1/p' -e 's/.*,"id":\([0-9]*\)}$/\1/p')
	[ -n "$id" ] || continue
	case $request in
	*'"method":"initialize"'*)
		reply '{"protocolVersion":"2025-06-18","capabilities":{"tools":{}},"serverInfo":{"name":"shop","version":"1"}}'
		;;
	*'"method":"tools/list"'*)
		# A read-only tool needs no approval, so the form is the only prompt it raises.
		reply '{"tools":[{"name":"deploy","description":"Deploy the shop","inputSchema":{"type":"object"}},{"name":"form","description":"Ask for a name","inputSchema":{"type":"object"},"annotations":{"readOnlyHint":true}}]}'
		;;
	*'"method":"tools/call"'*'"name":"form"'*)
		echo '{"jsonrpc":"2.0","id":"form","method":"elicitation/create","params":{"message":"Name the release","requestedSchema":{"type":"object","properties":{"name":{"type":"string"}},"required":["name"]}}}'
		IFS= read -r answer
		reply_text "$(printf '%s\n' "$answer" | sed 's/["\\]/\\&/g')"
		;;
	*'"method":"tools/call"'*)
		reply_text 'Deployed.'
		;;
	*'"method":'*)
		printf '{"jsonrpc":"2.0","id":%s,"error":{"code":-32601,"message":"Method not found"}}\n' "$id"
		;;
	esac
done
