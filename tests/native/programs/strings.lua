local t = {}
for i = 1, 200000 do t[i] = tostring(i * 7919 % 100003) .. "x" end
table.sort(t)
local n = 0
for _, s in ipairs(t) do n = n + #s:gsub("%d", "ab"); if pcall(error, s) then n = 0 end end
local co = coroutine.wrap(function() for i = 1, 50000 do coroutine.yield(i) end end)
for i = 1, 50000 do n = n + co() end
print(n, t[777])
